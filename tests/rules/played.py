"""Seeded random games, played once for all the property tests."""

from functools import cache
from itertools import pairwise

from tests.support.pure_games import (
    random_game,
    random_game_2,
    random_quick_match,
    random_tournament_game,
    record_from,
)

GAMES = 100


@cache
def game(seed):
    """One in three is of later rules: a quick match, a tournament's table or a host's."""
    if seed % 9 == 5:
        return random_quick_match(seed)
    if seed % 9 == 8:
        return random_tournament_game(seed)
    return random_game_2(seed) if seed % 3 == 2 else random_game(seed)


@cache
def log(seed):
    drafts = game(seed)
    return record_from(drafts[0].state.id, [timed for draft in drafts for timed in draft.events])["events"]


def steps(seeds):
    """(the state decided on, the decision) for each decision of a running game."""
    for seed in seeds:
        for before, draft in pairwise(game(seed)):
            if before.state.prompt:
                yield before.state, draft
