"""Erasing what players wrote in their disputes. It is kept beside the chains for this."""

from contextlib import suppress
from dataclasses import dataclass

from ninelives.events.store.errors import Damaged
from ninelives.events.store.log import Log
from ninelives.events.store.stored_game import StoredGame
from ninelives.projections.disputes import disputes_in
from ninelives.service.accounts.accounts import Accounts


@dataclass
class Texts:
    log: Log
    accounts: Accounts

    def erase_orphans(self, game_id: str) -> bool:
        stored = self.log.load(game_id)
        return stored is not None and self.erase_orphans_in(stored)

    def erase_orphans_in(self, stored: StoredGame) -> bool:
        """Erase the reasons whose authors have been erased. Gives whether there were any."""
        names = {
            name
            for dispute_id, dispute in disputes_in(stored.annex["events"]).items()
            if (name := f"{dispute_id}:reason") in stored.texts
            and self.accounts.fresh(dispute.opened.player_id) is None
        }
        if not names:
            return False
        # The current copy comes last, so that a pass which dies on the way is made again.
        if archive := self.log.archive:
            for edition in archive.editions_of(stored):
                with suppress(Damaged):
                    old = archive.read(stored.game_id, edition)
                    if names & old.texts.keys():
                        kept = {name: text for name, text in old.texts.items() if name not in names}
                        archive.write(old._replace(texts=kept))
        self.log.erase_texts(stored.game_id, names)
        return True
