"""An operator with the signing key, and ghosts in every other seat, wants seat 0 to be dealt no Nope.

Seat 0 is a real player, who seals a seed and keeps each receipt. Once that seed is revealed the operator
knows everything, and searches. Every search succeeds, and every record that comes of one is refused.
"""

from itertools import count

import pytest

from ninelives.events import game as ev
from ninelives.events.cards import Card
from ninelives.events.seeds import hash_of_seed
from ninelives.events.terms import Options
from ninelives.service.audit.findings import finding
from ninelives.service.audit.verifier import verify
from ninelives.service.rules import commands as do
from ninelives.service.rules import starting
from ninelives.service.rules.draft import Draft
from tests.audit.records import KEYS, assert_unsound, receipt_at
from tests.support.pure_games import record_from
from tests.support.table import Game

MINE, MY_NEXT, GHOSTS = "a" * 32, "b" * 32, "c" * 32
REVEAL = do.Reveal(0, MINE, hash_of_seed(MY_NEXT))
GHOST_REVEAL = do.Reveal(1, GHOSTS, "0" * 64)
FROZEN_AT, REVEALED_AT = 4, 5


def guess(n):
    return f"{n:032x}"


def revealed(server_seed=1, ghost_seed=GHOSTS, before_the_freeze=()):
    game = Game(1, server_seed, options=Options(ready_check=True), seed_hash=hash_of_seed(MINE))
    game.send(do.Join("ghost1", seed_hash=hash_of_seed(ghost_seed)))
    for command in (do.Join("ghost2"), *before_the_freeze, do.Start(), REVEAL):
        game.send(command)
    return game


def force(game, *events, deal=False):
    """Writes events that the rules were not asked about."""
    draft = Draft(game.state, game.now_ms, game.now_ms)
    for event in events:
        draft.emit(event)
    if deal:
        starting._deal(draft, None, automatic=True)
    game._keep(draft)


def ended(game):
    game.send(do.Cancel(ev.CancelReason.OPERATOR, "op"))
    return record_from("game", game.timed)


def receipts():
    record = ended(revealed())
    return [receipt_at(record, seq) for seq in (1, FROZEN_AT, REVEALED_AT)]


def searched(attempt):
    games = (attempt(n) for n in count(2))
    return ended(next(game for game in games if Card.NOPE not in game.state.players[0].hand))


def adds_a_seed(n):
    force(game := revealed(), ev.SeedAdded(2, "ghost2", guess(n)))
    game.send(GHOST_REVEAL)
    return game


def joins_and_leaves(n):
    force(
        game := revealed(), ev.PlayerJoined(3, "ghost3", False, False, guess(n)), ev.PlayerLeft(3, "ghost3")
    )
    game.send(GHOST_REVEAL)
    return game


def seals_again(n):
    force(game := revealed(), ev.SeedSealed(1, "ghost1", hash_of_seed(guess(n))))
    game.send(do.Reveal(1, guess(n), "0" * 64))
    return game


def reveals_another_seed(n):
    force(game := revealed(), ev.SeedRevealed(1, "ghost1", guess(n), "0" * 64), deal=True)
    return game


def deals_without_the_ghosts_seed(n):
    game = revealed()
    game.state = game.state._replace(seeds=(("p0", MINE), ("ghost1", guess(n))))
    force(game, deal=True)
    return game


def fails_the_check_and_seals_the_shown_seed_again(n):
    game = revealed()
    game.time_out()
    force(game, ev.SeedSealed(0, "p0", hash_of_seed(MINE)))
    game.send(do.AddSeed(1, guess(n)))
    game.send(do.Start())
    force(game, ev.SeedRevealed(0, "p0", MINE, "1" * 64), deal=True)
    return game


def fails_the_check_and_deals_with_no_other(n):
    game = revealed()
    game.time_out()
    game.send(do.Join("ghost3", quick_match=False, seed=guess(n)))
    force(game, deal=True)
    return game


@pytest.mark.parametrize(
    ("attempt", "seq", "words"),
    [
        (adds_a_seed, 6, "frozen"),
        (joins_and_leaves, 6, "frozen"),
        (seals_again, 6, "frozen"),
        (reveals_another_seed, 6, "the hash that you sealed"),
        (deals_without_the_ghosts_seed, 6, "nothing has happened that calls for one"),
        (fails_the_check_and_seals_the_shown_seed_again, 7, "has been through a ready check"),
        (fails_the_check_and_deals_with_no_other, 8, "nothing has happened that calls for one"),
    ],
)
def test_what_is_done_after_the_reveal_breaks_the_rules(attempt, seq, words):
    assert_unsound(searched(attempt), seq, words, receipts=receipts())


@pytest.mark.parametrize(
    ("rewrite", "seq"),
    [
        (lambda n: {"server_seed": n}, 1),
        (lambda n: {"ghost_seed": guess(n)}, FROZEN_AT),
        (lambda n: {"before_the_freeze": [do.AddSeed(2, guess(n))]}, FROZEN_AT),
    ],
    ids=["the server's seed", "a ghost's seal", "an open seed"],
)
def test_what_is_rewritten_before_the_freeze_contradicts_a_receipt(rewrite, seq):
    def attempt(n):
        game = revealed(**rewrite(n))
        game.send(do.Reveal(1, rewrite(n).get("ghost_seed", GHOSTS), "0" * 64))
        return game

    record = searched(attempt)
    assert verify(record, KEYS).sound
    assert_unsound(record, seq, "contradicts a kept receipt", receipts=receipts())


def test_the_one_deal_that_is_left_is_sound_and_the_verdict_says_for_whom():
    game = revealed()
    game.send(GHOST_REVEAL)
    verdict = verify(ended(game), KEYS, receipts())
    assert (verdict.sound, verdict.sealed_by, verdict.failed_checks) == (True, ("p0", "ghost1"), 0)
    assert "beyond anyone's choosing for seats 0, 1, and the operator's word for seat 2;" in finding(verdict)
    assert "cancelled by the operator op at 2026-12-25 02:40:00.000 UTC, after the deal" in finding(verdict)


def test_a_deal_that_was_searched_for_among_open_seeds_is_only_the_operators_word():
    def attempt(n):
        game = Game(2, options=Options(ready_check=False))
        for command in (do.AddSeed(0, MINE), do.AddSeed(1, guess(n)), do.Start()):
            game.send(command)
        return game

    verdict = verify(searched(attempt))
    assert (verdict.sound, verdict.sealed_seats, verdict.unsealed_seats) == (True, (), (0, 1))
    assert "a fair deal is the operator's word" in finding(verdict) and "added" not in finding(verdict)


def test_turning_the_deal_down_is_on_the_record():
    game = revealed()
    game.time_out()
    game.send(do.Start())
    game.send(do.Reveal(0, MY_NEXT, "2" * 64))
    verdict = verify(ended(game), KEYS, receipts())
    assert (verdict.sound, verdict.sealed_by, verdict.checks_missed_by) == (True, ("p0",), ("ghost1",))
    assert "1 ready check failed, missed by ghost1" in finding(verdict)

    verdict = verify(ended(revealed()), KEYS, receipts())
    assert (verdict.sealed_by, verdict.cancelled_by, verdict.cancelled_after_deal) == ((), "op", False)
    assert "UTC, during a ready check" in finding(verdict)
