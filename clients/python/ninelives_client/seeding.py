"""What a client does in a lobby: it seals a seed, and answers ready checks."""

import time
from typing import TYPE_CHECKING

from ninelives_client.connection import Problem
from ninelives_client.seeds import Brought, Seeds, last_check, seeds_of
from ninelives_client.shapes import player_of

if TYPE_CHECKING:
    from ninelives_client.game import Game

# Before this, a seed is only ever revealed, so a client has to replace one that it does not hold.
_FIRST_WITHHOLDING_RULES = 3
# Two such clients must not take turns for ever.
_MAX_REPLACEMENTS = 3
# The device that holds the seed gets this long to reveal it, or a quarter of the check.
_HOLDER_S = 2.0


class Seeder:
    def __init__(self, game: "Game", seeds: Seeds) -> None:
        self._game, self._seeds, self._replacements = game, seeds, 0

    def step(self) -> None:
        """Sends what the lobby needs, until it needs nothing more from this seat."""
        game, version = self._game, None
        while game.view["status"] == "lobby" and game.view["you"] and game.view["version"] != version:
            view, seat, version = game.view, game.view["you"]["seat"], game.view["version"]
            own = seeds_of(game.events, player_of(view) or "")
            try:
                if view["ready_check"]:
                    self._answer(own)
                # Checking in brings the seed.
                elif not (view["check_in"] and seat in view["check_in"]["waiting_for"]) and self._lacks(own):
                    game.post("seed", **self._seeds.fresh(sealed=view["options"]["ready_check"]))
            except Problem as problem:
                # The deal, the deadline or another device came first.
                if problem.status not in (403, 404, 409):
                    raise

    def _lacks(self, own: Brought) -> bool:
        if not self._game.view["options"]["ready_check"]:
            return not own.open
        if not own.sealed or self._seeds.shown_to(own.sealed):
            return True
        if self._seeds.holds(own.sealed) or self._can_withhold():
            return False
        self._replacements += 1
        return self._replacements <= _MAX_REPLACEMENTS

    def _answer(self, own: Brought) -> None:
        game, check = self._game, self._open_check()
        if not (check and own.sealed and game.view["ready_check"]):
            return
        if body := self._seeds.reveal(own.sealed, check):
            game.post("ready", **body)
        elif self._can_withhold():
            left_s = (game.view["ready_check"]["deadline_ms"] - game.view["server_time_ms"]) / 1_000
            time.sleep(max(0, min(_HOLDER_S, left_s / 4)))
            game.refresh()
            if self._open_check() == check:
                game.post("ready", without_seed=True, next_seed_hash=self._seeds.seal())

    def _open_check(self) -> str | None:
        """Gives the hash of the event that opened the ready check, if that waits for this seat."""
        you, check = self._game.view["you"], self._game.view["ready_check"]
        return (
            last_check(self._game.events) if you and check and you["seat"] in check["waiting_for"] else None
        )

    def _can_withhold(self) -> bool:
        return self._game.view["rules_version"] >= _FIRST_WITHHOLDING_RULES
