"""Erasing what players wrote in disputes and rulings. It is kept beside the chains for this."""

from collections.abc import Iterator
from dataclasses import dataclass

from ninelives.events.store.log import Log
from ninelives.events.store.meta import Meta
from ninelives.events.store.stored_game import StoredGame
from ninelives.projections.disputes import disputes_in
from ninelives.service.accounts.accounts import Accounts
from ninelives.service.disputes.disputes import author_of


@dataclass
class DisputeTexts:
    log: Log
    accounts: Accounts
    meta: Meta

    def erase_orphans(self, game_id: str) -> bool:
        stored = self.log.load(game_id)
        return stored is not None and self.erase_orphans_in(stored)

    def erase_orphans_in(self, stored: StoredGame) -> bool:
        """Erases the texts whose authors have been erased. Gives whether there were any."""
        names = {
            name
            for name, author_id in _players_texts(stored)
            if name in stored.texts and self.accounts.fresh(author_id) is None
        }
        # In a copy they wait until it takes over, since the archive is its original's too.
        if names and not self.meta.shares_archive():
            self.log.erase_texts(stored, names)
        return bool(names)


def _players_texts(stored: StoredGame) -> Iterator[tuple[str, str]]:
    """Gives the name of each text that a player may have written, and who that was."""
    organiser_ids = {entry["data"].get("organiser_id") for entry in stored.events[:2]}
    for dispute_id, (opened, _, ruling, _) in disputes_in(stored.annex["events"]).items():
        if opened.seat is not None or author_of(opened) in organiser_ids:
            yield f"{dispute_id}:reason", author_of(opened)
        if ruling and ruling.staff_id in organiser_ids:
            yield f"{dispute_id}:note", ruling.staff_id
