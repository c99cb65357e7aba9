"""A player's device. It signs moves as docs/record.md says, and shares no code with the server."""

import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey


class Device:
    def __init__(self, secret=None):
        self._key = Ed25519PrivateKey.from_private_bytes(secret) if secret else Ed25519PrivateKey.generate()
        self.public_key = self._key.public_key().public_bytes_raw().hex()

    def signature(self, receipt, action):
        """The `signed` of a request. A concession's action is `{"type": "concede"}`."""
        head = {name: receipt[name] for name in ("game_id", "seq", "hash")}
        message = rfc8785.dumps({"kind": "ninelives-action/1", **head, "action": action})
        return {"seq": head["seq"], "public_key": self.public_key, "signature": self._key.sign(message).hex()}

    def sign(self, receipt, action):
        return action | {"signed": self.signature(receipt, action)}
