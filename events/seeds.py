"""What is derived from a seed, apart from the random stream."""

import hashlib
import hmac

SEED_BYTES = 32
# No 0, O, 1 or I, which people confuse. 32 letters, so that a byte maps on to them evenly.
INVITE_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"
INVITE_LENGTH = 8


def commitment_to(server_seed: str) -> str:
    return hashlib.sha256(bytes.fromhex(server_seed)).hexdigest()


def hash_of_seed(seed: str) -> str:
    """What a player seals: the hash of the seed's text, and not of the bytes that its digits spell."""
    return hashlib.sha256(seed.encode()).hexdigest()


def invite_code_of(server_seed: str) -> str:
    """Derived, so that it is in no event and yet survives archiving and restoring."""
    mac = hmac.digest(bytes.fromhex(server_seed), b"ninelives-invite/1", "sha256")
    return "".join(INVITE_LETTERS[byte % len(INVITE_LETTERS)] for byte in mac[:INVITE_LENGTH])
