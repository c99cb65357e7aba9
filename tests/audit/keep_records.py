"""Writes the kept records of rules version 2: `python -m tests.audit.keep_records`.

It only adds files that are missing. Once a rule set is released, its records are never written again.
"""

import gzip
import json
from dataclasses import replace

from ninelives.events.annex import DisputeOpenedByStaff
from ninelives.events.seeds import hash_of_seed
from ninelives.events.shapes import SHAPES
from ninelives.events.terms import Deal, Options
from ninelives.service.rules import commands as do
from tests.audit.records import FIXTURES_2, late_nope, with_annex
from tests.support.pure_games import random_game_2, random_tournament_game, record_from
from tests.support.table import Game

AT_A_TOURNAMENT = {"stakes_set", "player_checked_in", "check_in_closed", "player_forfeited"}


def sealed():
    """The first random game with every option, and all that version 2 adds or changes in a casual game."""
    wanted = {name for name, _ in SHAPES[2].versions.items() - SHAPES[1].versions.items()}
    wanted -= {"action_refused", "dispute_opened_by_staff", *AT_A_TOURNAMENT}
    for drafts in map(random_game_2, range(1_000)):
        timed = [timed for draft in drafts for timed in draft.events]
        options = drafts[0].state.terms.options
        if options.deal is Deal.BOOKLET and options.grace_ms and wanted <= {event.TYPE for _, event in timed}:
            record = record_from(drafts[0].state.id, timed)
            refused = late_nope(record["events"], len(timed), options.grace_ms + 40)
            return with_annex(record, [replace(refused, think_ms=900, v=2)])
    raise LookupError("no random game has them all")


def never_ready():
    game = Game(1, max_players=2, auto_start=True, options=Options(ready_check=True))
    for attempt in range(5):
        game.send(do.Join("p1", seed_hash=hash_of_seed(f"{attempt:032x}")))
        game.time_out()
    return record_from(game.state.id, game.timed)


def tournament():
    for drafts in map(random_tournament_game, range(1_000)):
        timed = [timed for draft in drafts for timed in draft.events]
        if {event.TYPE for _, event in timed} >= AT_A_TOURNAMENT and drafts[-1].state.seeds:
            questioned = DisputeOpenedByStaff(len(timed), "d1", "referee", seq=2)
            return with_annex(record_from(drafts[0].state.id, timed), [questioned])
    raise LookupError("no random game has them all")


if __name__ == "__main__":
    FIXTURES_2.mkdir(exist_ok=True)
    for make in (sealed, never_ready, tournament):
        name = f"{make.__name__.replace('_', '-')}.json.gz"
        if not (FIXTURES_2 / name).exists():
            (FIXTURES_2 / name).write_bytes(gzip.compress(json.dumps(make()).encode(), mtime=0))
