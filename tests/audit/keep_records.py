"""Writes the kept records of the newest rule set: `python -m tests.audit.keep_records`.

It only adds files that are missing. Once a rule set is released, its records are never written again.
"""

import gzip
import json
from dataclasses import replace

from ninelives.events.annex import ActionRefused
from ninelives.events.seeds import hash_of_seed
from ninelives.events.terms import Options, Visibility
from ninelives.service.rules import commands as do
from tests.audit.records import FIXTURES_3, missed_reveal, with_annex
from tests.audit.signed_games import SignedGame, changed
from tests.support.devices import Device
from tests.support.pure_games import record_from
from tests.support.table import Game

QUICK = {"max_players": 2, "auto_start": True, "visibility": Visibility.PUBLIC}


def signed():
    """Seat 0 leaves one move unsigned and signs one on a second device. Its first comes too late."""
    game = SignedGame()
    late, deadline_ms = game.signed(changed(game.a_draw(), think_ms=61_000)).answer, game.prompt.deadline_ms
    game.time_out()
    refused = ActionRefused(
        0, game.state.version, late.action.prompt, "too_late", deadline_ms + 9, 9, late.action, 61_000, v=3
    )
    game.make(game.a_later_turn())
    game.make(game.signed(game.a_later_turn(), Device()))
    record = with_annex(game.ended(), [replace(refused, signed=late.signed)])
    return record | {"key_claims": [game.key_claim(0, "These were my moves.")]}


def quick_match():
    """A silent seat is lost, a bot takes it, and the seed is on another device than the one that answers."""
    options, seed = Options(ready_check=True), "2" * 32
    game = Game(1, game_id="quick-match", options=options, seed_hash="1" * 64, **QUICK)
    for command in (do.RequestBots(0, 1_000), do.Join("p1", quick_match=True), do.CallRoll((1,))):
        game.send(command)
    game.time_out()
    for command in (do.Join("bot1", bot=True), do.CallRoll(()), do.Reveal(0, None, hash_of_seed(seed))):
        game.send(command)
    game.send(do.Reveal(0, seed, "3" * 64))
    game.concede(0)
    return record_from(game.state.id, game.timed)


def requeued():
    game = Game(1, game_id="requeued", **QUICK)
    game.send(do.Requeue())
    return record_from(game.state.id, game.timed)


if __name__ == "__main__":
    FIXTURES_3.mkdir(exist_ok=True)
    for make in (signed, quick_match, requeued, missed_reveal):
        path = FIXTURES_3 / f"{make.__name__.replace('_', '-')}.json.gz"
        if not path.exists():
            path.write_bytes(gzip.compress(json.dumps(make()).encode(), mtime=0))
