"""Reads the ledger's two settings, whose values are in the ledger's own formats."""

import re
from typing import NamedTuple

from ninelives.service.ledger.formats.notes import MAX_WITNESSES, ORIGIN, NoteKey, witness_key_from
from ninelives.service.settings import CannotStart


class Cosigner(NamedTuple):
    """A witness, and where it takes checkpoints."""

    key: NoteKey
    url: str


def origin_from(text: str | None) -> str | None:
    if text is not None and not ORIGIN.fullmatch(text):
        raise CannotStart("NINELIVES_LEDGER_ORIGIN must be a name such as games.example/v1/ledger.")
    return text


def cosigners_from(text: str) -> tuple[Cosigner, ...]:
    """Reads pairs of a key and a URL."""
    words, found = text.replace(",", " ").split(), {}
    for place in range(0, len(words), 2):
        key, url = witness_key_from(words[place]), "".join(words[place + 1 : place + 2])
        if key is None or not re.fullmatch(r"https?://[^/\s]+\S*", url):
            raise CannotStart(
                "NINELIVES_LEDGER_WITNESSES must give each witness's key (NAME+ID+BASE64), a space and its "
                f"URL, with commas between; witness {place // 2 + 1} has no such {'URL' if key else 'key'}."
            )
        found[key] = Cosigner(key, url.rstrip("/").removesuffix("/add-checkpoint"))
    if len(found) > MAX_WITNESSES:
        raise CannotStart(f"NINELIVES_LEDGER_WITNESSES must name at most {MAX_WITNESSES} witnesses.")
    return tuple(found.values())
