import json
import re

import pytest

from ninelives.events import game as ev
from ninelives.events.codec import ANNEX, GAME
from ninelives.service.audit.sentences import card_name, grouped, in_order
from ninelives.service.cli.replay import replay
from ninelives.service.rules.templates import TEMPLATES
from tests.audit.records import ANNEX as ASIDES
from tests.audit.records import (
    FIXTURES,
    FIXTURES_2,
    event_at,
    first,
    forged,
    history,
    honest,
    run,
    saved,
    with_annex,
)
from tests.support.pure_games import record_from


def tell(record, *options):
    return run(replay, "-", *options, stdin=json.dumps(record))


def numbered(output):
    return {
        int(seq): text for seq, text in re.findall(r"^ *(\d+)  \d\d:\d\d:\d\d\.\d{3}  (.*)$", output, re.M)
    }


def test_every_type_of_event_has_a_sentence():
    assert set(TEMPLATES) == {*GAME.types, *ANNEX.types}


@pytest.mark.parametrize(
    "path",
    sorted({*FIXTURES.iterdir(), *FIXTURES_2.iterdir()} - {FIXTURES / "signing-keys.json"}),
    ids=lambda path: path.name,
)
@pytest.mark.parametrize("options", [(), ("--seat", 0)])
def test_a_kept_record_is_told_event_by_event(path, options):
    result = run(replay, path, *options)
    last = int(re.search(r"The table after event (\d+)", result.output)[1])
    assert result.exit_code == 0
    assert list(numbered(result.output)) == list(range(1, last + 1))
    assert "None" not in result.output


def test_a_seat_is_told_its_own_secrets_and_no_others():
    _, timed = history(0)
    everything, own = numbered(tell(honest()).output), numbered(tell(honest(), "--seat", 1).output)
    for seq, (_, event) in enumerate(timed[1:], 2):
        hidden = bool(event.SECRET) and 1 not in event.seen_by
        assert (own[seq] != everything[seq]) == hidden
        if hidden and (cards := getattr(event, "cards", None) or [getattr(event, "card", "defuse")]):
            assert not any(card_name(card) in own[seq] for card in cards)


def test_at_stops_at_the_end_of_that_append_and_shows_the_table():
    seed, seq = first(ev.PileDealt)
    pile, hand = event_at(seed, seq), event_at(seed, seq - 1)
    output = tell(honest(seed), "--at", seq - 1).output
    assert max(numbered(output)) == seq + 1
    assert f"  Seat {hand.seat}: {grouped(hand.cards)}\n" in output
    assert f"  Draw pile, top first: {in_order(pile.cards)}\n" in output
    assert f"  Prompt {seq + 1} (turn) is open" in output
    output = tell(honest(seed), "--at", seq, "--seat", 0).output
    assert f"  Seat {hand.seat}: 8 cards\n" in output
    assert f"  Draw pile: {pile.count} cards\n" in output


def test_the_annex_stands_in_place_with_its_texts_marked_unverified():
    record = with_annex(honest()) | {
        "texts": {"d1:reason": "I Noped\n\x1b[2J\u202e", "d1:note": "So you did"}
    }
    output = tell(record).output
    for seq, words in [
        (20, r"Seat 1 sends `nope` for prompt \d+, 40 ms after the deadline: refused as too_late\."),
        (25, r"Staff auditor1 looks at all the cards as of event 25\."),
        (30, r"Seat 1 disputes event 20, .*\n +Unverified reason: I Noped\\n\\x1b\[2J\\u202e"),
        (
            40,
            r"Staff auditor1 rules dispute d1 upheld, and voids the result\.\n +Unverified note: So you did",
        ),
    ]:
        assert re.search(rf"^ +{seq}  .*\nannex  \S+  {words}$", output, re.M)


def test_another_seats_refused_action_is_hidden_during_the_game_and_sealed_after_it():
    record = with_annex(honest())
    assert "Seat 1 sends `nope`" in tell(record, "--seat", 1, "--at", 50).output
    assert "annex" not in tell(record, "--seat", 0, "--at", 50).output
    assert "Seat 1 sends an action" in tell(record, "--seat", 0).output


def test_an_unsound_record_is_told_up_to_its_fault():
    seed, seq = first(ev.CardDrawn)
    result = tell(forged(seed, seq, seat=-1))
    assert (result.exit_code, max(numbered(result.stdout))) == (1, seq - 1)
    assert f"UNSOUND at event {seq}" in result.stderr


def test_a_game_is_picked_from_an_export(tmp_path):
    export = saved(tmp_path / "export", honest(0), honest(1))
    assert run(replay, export, "--game", honest(1)["game_id"]).output == tell(honest(1)).output
    for options, cause in [((), "several games"), (("--game", "other"), "no game other")]:
        result = run(replay, export, *options)
        assert result.exit_code == 2
        assert cause in result.stderr


@pytest.mark.parametrize(
    ("record", "options", "cause"),
    [
        (honest(), ("--at", 999), "from 1 to 218"),
        (honest(), ("--seat", 5), "Nobody sits at seat 5"),
        (honest(), ("--seat", 1, "--at", 1), "Nobody sits at seat 1 after event 1"),
        (honest() | {"format": "ninelives-record/2"}, (), "unknown version"),
        ({"name": "Lina"}, (), "not a Nine Lives record"),
    ],
)
def test_what_cannot_be_told(record, options, cause):
    result = tell(record, *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_two_histories_of_one_game_are_refused(tmp_path):
    game_id, timed = history(0)
    cancelled = record_from(
        game_id, [timed[0], (timed[0][0], ev.GameCancelled(ev.CancelReason.OPERATOR, "op"))]
    )
    annexes = with_annex(honest()), with_annex(honest(), ASIDES[1:])
    for one, other in ((honest(), cancelled), (cancelled, honest()), annexes):
        assert tell(one).exit_code == tell(other).exit_code == 0
        result = run(replay, saved(tmp_path / "export", one, honest(1), other), "--game", game_id)
        assert (result.exit_code, result.stdout) == (1, "")
        assert f"two different histories of game {game_id}" in result.stderr


def test_of_several_copies_of_a_game_the_one_with_the_longest_annex_is_told(tmp_path):
    whole = with_annex(honest())
    export = saved(tmp_path / "export", honest(), whole, with_annex(honest(), ASIDES[:2]), whole, honest())
    assert run(replay, export, "--game", whole["game_id"]).output == tell(whole).output


def test_a_game_of_version_2_is_told_with_its_options_checks_and_thinking_times():
    output = run(replay, FIXTURES_2 / "sealed.json.gz").output
    for words in ("the booklet's deal", "of grace", "which unseats the players", "(Thought for "):
        assert words in output
    assert "after the deadline, with 900 ms of thought: refused as too_late." in output
    assert (
        "A ready check is open, waiting for seat 1,"
        in run(replay, FIXTURES_2 / "never-ready.json.gz", "--at", 2).output
    )


def test_a_game_is_told_from_an_export_that_is_cut_short_after_it(tmp_path):
    export = saved(tmp_path / "export", honest(0), honest(1))
    export.write_text(export.read_text()[:-100])
    result = run(replay, export, "--game", honest()["game_id"])
    assert (result.exit_code, result.stdout) == (0, tell(honest()).stdout)
    assert "the rest was not searched for another history" in result.stderr
