"""Everything that is kept of one game or tournament, and its form in archives and backups."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ninelives.events.chain import EMPTY, BrokenChain, Entry, Head, Json, follow
from ninelives.events.record import RECORD_FORMAT, Chain, Record, record_of
from ninelives.events.signing import Receipt, ReceiptKind
from ninelives.events.store.errors import Damaged, FromLaterRelease
from ninelives.events.tournament_record import TOURNAMENT_FORMAT, tournament_record_of

# What parsing and walking stored JSON of the wrong shape can raise.
MISSHAPEN = (ValueError, KeyError, TypeError, IndexError, AttributeError)
Vouch = Callable[[Receipt], bool]
NO_ANNEX: Chain = {"events": [], "receipt": None}


class StoredGame(NamedTuple):
    game_id: str
    events: list[Entry]
    receipt: Receipt
    annex: Chain
    # The free text of disputes and rulings, which no chain covers.
    texts: dict[str, str]
    # Set if this was read from the archive.
    edition: str | None = None

    @property
    def record(self) -> Record:
        return record_of(self.events, self.receipt, self.annex)

    def to_json(self) -> Json:
        """Gives a record with one more field, so that `ninelives verify` reads archived games as they are."""
        if self.receipt["kind"] == ReceiptKind.TOURNAMENT:
            return {**tournament_record_of(self.events, self.receipt), "texts": self.texts}
        return {**self.record, "texts": self.texts}


def stored_game_from(game_id: str, stored: Any, edition: str | None = None) -> StoredGame:
    try:
        if stored["format"] not in (RECORD_FORMAT, TOURNAMENT_FORMAT):
            if re.fullmatch(r"ninelives-(record|tournament)/[0-9]+", stored["format"]):
                raise FromLaterRelease(game_id)
            raise Damaged(game_id, "its record is of an unknown format")
        texts = {str(name): str(text) for name, text in stored["texts"].items()}
        annex = stored["annex"] if stored["format"] == RECORD_FORMAT else NO_ANNEX
        return StoredGame(game_id, stored["events"], stored["receipt"], annex, texts, edition)
    except MISSHAPEN:
        raise Damaged(game_id, "its record cannot be read") from None


def head_of(receipt: Receipt | None) -> Head:
    return Head(receipt["seq"], receipt["hash"]) if receipt else EMPTY


def check_stored_game(stored: StoredGame, vouch: Vouch, kind: ReceiptKind = ReceiptKind.GAME) -> StoredGame:
    check_chain(stored.game_id, kind, EMPTY, {"events": stored.events, "receipt": stored.receipt}, vouch)
    if stored.annex != NO_ANNEX:
        check_chain(stored.game_id, ReceiptKind.ANNEX, EMPTY, stored.annex, vouch)
    return stored


def check_chain(game_id: str, kind: ReceiptKind, start: Head, chain: Chain, vouch: Vouch) -> None:
    """Check that a chain carries on from `start` and ends at a receipt that one of our keys signed."""
    part = {ReceiptKind.ANNEX: "annex", ReceiptKind.TOURNAMENT: "tournament's chain"}.get(kind, "log")
    try:
        head, receipt = follow(game_id, start, chain["events"]), chain["receipt"]
        if not receipt or (receipt["kind"], receipt["game_id"], head_of(receipt)) != (kind, game_id, head):
            raise Damaged(game_id, f"its {part} does not end at its receipt")
        if not vouch(receipt):
            raise Damaged(game_id, f"the receipt of its {part} is not signed by a known key")
    except BrokenChain as error:
        raise Damaged(game_id, f"in its {part}, {error}") from None
    except MISSHAPEN:
        raise Damaged(game_id, f"its {part} cannot be read") from None
