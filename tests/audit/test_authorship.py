"""Who made each move. Every record here is signed with the server's real key, whatever was done to it."""

import json
from dataclasses import replace

import pytest

from ninelives.events.actions import Action, ActionType, Answer
from ninelives.events.annex import ActionRefused
from ninelives.events.cards import Card
from ninelives.projections.visibility import Viewer, shown_entries
from ninelives.service.audit.authorship import moves_in
from ninelives.service.audit.findings import finding
from ninelives.service.audit.verifier import verify
from ninelives.service.cli.replay import replay
from ninelives.service.cli.report import report
from ninelives.service.cli.verify import verify as verify_command
from ninelives.service.rules import commands as do
from tests.audit.records import assert_unsound, run, with_annex
from tests.audit.signed_games import SignedGame, changed
from tests.support.devices import Device
from tests.support.pure_games import SIGNER, record_from
from tests.support.table import Table


@pytest.fixture
def game():
    return SignedGame()


def told(command, record, *options):
    return run(command, "-", *options, stdin=json.dumps(record)).stdout


def line_of(seq, record, *options):
    return next(line for line in told(replay, record, *options).splitlines() if line.startswith(f"{seq:>5} "))


def test_one_key_signed_all_of_a_seats_moves_and_a_timeout_is_no_move(game):
    first = game.make(game.signed(game.a_draw()))
    game.time_out()
    game.a_later_turn()
    record = game.ended()
    moves = sum(each["type"] == "move_signed" and each["data"]["seat"] == 0 for each in record["events"])
    key, line = game.devices[0].public_key, json.loads(told(verify_command, record, "--json"))

    assert line["authorship"][0] == {
        "seat": 0,
        "keys": [{"public_key": key, "moves": moves, "first_seq": first}],
        "unsigned": [],
    }
    assert [each["unsigned"] for each in line["authorship"]] == [[], [], []]
    assert f"Seat 0: {moves} moves, all signed by the key {key[:16]}." in told(verify_command, record)
    assert line_of(first, record).endswith("(Signed by the usual key.)")
    assert line_of(first, record, "--seat", 1).endswith("(Signed.)")


def an_earlier_signature(game):
    """The seat's own, on a draw that it could have made at its first turn."""
    earlier = SignedGame()
    earlier.devices = game.devices
    return earlier.signed(earlier.a_draw()).answer.signed


FORGERIES = {
    "invented in the key's name": lambda game, move: replace(
        game.signed(move, Device()).answer.signed, public_key=game.devices[0].public_key
    ),
    "from another prompt": lambda game, move: an_earlier_signature(game),
    "from another prompt, renumbered": lambda game, move: replace(
        an_earlier_signature(game), seq=game.state.version
    ),
    "from another game": lambda game, move: game.signed(move, game_id="other").answer.signed,
    "from another history": lambda game, move: game.signed(move, hash="ab" * 32).answer.signed,
    "on what had not happened yet": lambda game, move: (
        game.signed(move, seq=game.state.version + 1).answer.signed
    ),
    "with another think_ms": lambda game, move: game.signed(changed(move, think_ms=1)).answer.signed,
    "by a key that anyone can sign for": lambda game, move: replace(
        game.signed(move).answer.signed, public_key="01" + "00" * 31, signature="01" + "00" * 63
    ),
    "by the key spelt another way": lambda game, move: replace(
        game.signed(move).answer.signed, public_key=game.devices[0].public_key.upper()
    ),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_wrong_signature_is_unsound_at_its_move(game, forgery):
    game.a_later_turn()
    move = game.a_draw()
    seq = game.make(changed(move, signed=FORGERIES[forgery](game, move)))
    assert_unsound(game.ended(), seq, "its signature")


def test_a_changed_target_is_unsound(game):
    move = game.signed(game.play_until(lambda move: move.answer.action.target is not None))
    [other] = {*game.state.living} - {move.seat, move.answer.action.target}
    seq = game.make(changed(move, action=replace(move.answer.action, target=other)))
    assert_unsound(game.ended(), seq, "its signature is not for this move")


def test_a_move_made_into_a_concession_is_unsound(game):
    seq = game.make(do.Concede(0, game.signed(game.a_draw()).answer.signed))
    assert_unsound(game.ended(), seq, "its signature is not for this move")


def test_a_history_that_is_rewritten_under_a_signed_move_is_unsound_at_that_move(game):
    seq = game.make(game.signed(game.a_draw()))
    game.ended()
    (at_ms, created), *rest = game.timed
    rewritten = [(at_ms, replace(created, lobby_idle_ms=5_000)), *rest]
    assert_unsound(record_from(game.state.id, rewritten), seq, "after this history")


def test_a_signature_that_is_stripped_afterwards_is_missed(game):
    game.a_later_turn()
    game.ended()
    *_, earlier, last = (place for place, (_, event) in enumerate(game.timed) if event.TYPE == "move_signed")

    def without(place):
        return record_from(game.state.id, game.timed[:place] + game.timed[place + 1 :])

    # The next signed move vouches for the history that held it. The last has none after it, and is named.
    assert_unsound(without(earlier), last - 1, "its signature")
    assert verify(without(last)).authorship[2]["unsigned"] == [last]


def test_a_move_with_no_signature_is_named_everywhere(game):
    seq = game.make(game.a_later_turn())
    record = game.ended()
    assert verify(record).authorship[0]["unsigned"] == [seq]
    assert f"the rest are on the server's word: unsigned at event {seq}." in finding(verify(record))
    assert line_of(seq, record).endswith("(Unsigned.)")
    found = json.loads(told(report, record, "--json"))
    assert found["totals"]["unsigned_moves_of_signers"] == 1
    assert found["unsigned_moves"] == [{"role": "player", "by": "p0", "count": 1, "game_ids": ["game"]}]


def test_a_seat_that_never_signs_is_not_reported_as_one_that_otherwise_does(game):
    game.make(game.a_draw())
    record = game.ended()
    assert "Seat 0: 1 move, unsigned and so on the server's word." in finding(verify(record))
    assert json.loads(told(report, record, "--json"))["unsigned_moves"] == []


def test_a_change_of_device_is_a_second_key_and_no_forgery(game):
    phone = Device()
    seq = game.make(game.signed(game.a_later_turn(), phone))
    verdict = verify(record := game.ended())
    assert verdict.sound
    assert verdict.authorship[0]["keys"][1] == {"public_key": phone.public_key, "moves": 1, "first_seq": seq}
    assert f"signed by a second key, as from another device, at event {seq}." in finding(verdict)
    assert line_of(seq, record).endswith(f"(Signed by another key, {phone.public_key[:16]}.)")


def test_a_concession_that_was_held_back_is_on_the_servers_word(game):
    held, raced = game.signed(do.Concede(1)), do.Concede(2)
    game.a_later_turn(seat=1)
    raced = game.signed(raced)
    seq = game.make(held)
    game.make(raced)
    assert verify(game.record).stale_concessions == (seq,)
    assert f"applied long after it was signed at event {seq}" in finding(verify(game.record))


def test_a_refused_actions_signature_is_checked_and_told(game):
    late, deadline_ms = game.signed(changed(game.a_draw(), think_ms=61_000)).answer, game.prompt.deadline_ms
    game.time_out()
    game.a_later_turn()
    record = game.ended()
    refused = ActionRefused(
        0, 20, late.action.prompt, "too_late", deadline_ms + 9, 9, late.action, 61_000, late.signed, v=3
    )
    assert "refused as too_late. (Signed by the usual key.)" in told(replay, with_annex(record, [refused]))
    assert_unsound(with_annex(record, [replace(refused, think_ms=700)]), 1, "its signature", "annex")


def a_gift(card):
    table = Table("favor", "skip defuse", "attack")
    table.resolve(0, "favor", target=1)
    return table, do.Act(1, Answer(Action(ActionType.GIVE, table.prompt.id, card=Card(card))))


def a_placement(position):
    table = Table("defuse", "skip", "attack", pile="kitten skip skip")
    table.draw(0)
    return table, do.Act(0, Answer(Action(ActionType.PLACE_KITTEN, table.prompt.id, position=position)))


@pytest.mark.parametrize(
    ("lay_out", "choices", "shown_to"), [(a_gift, ("skip", "defuse"), (0, 1)), (a_placement, (0, 2), (0,))]
)
def test_signed_twins_that_differ_in_a_secret_choice_look_the_same_to_other_seats(
    game, lay_out, choices, shown_to
):
    def seen(choice, seat):
        table, move = lay_out(choice)
        game.state, game.timed, game.now_ms = table.state, table.timed, table.now_ms
        seq = game.make(game.signed(move))
        shown = shown_entries(game.record["events"], Viewer(seat), over=False)
        assert (shown[seq]["type"], bool(shown[seq]["secret"])) == ("move_signed", seat == move.seat)
        # Seals and hashes differ between any two games, by their random salts.
        masked = [each | {"hash": None, "sealed": bool(each["sealed"])} for each in shown]
        return masked, moves_in(shown), game.view(seat)

    for seat in (0, 1, 2, None):
        one, other = (seen(choice, seat) for choice in choices)
        assert (one == other) == (seat not in shown_to)


def test_a_key_claim_shows_who_holds_a_key(game):
    record, claim = game.ended(), game.key_claim(1, "It is I")
    words = 'which signed 1 of seat 1\'s moves, has signed this ending, with the words "It is I".'
    assert words in told(verify_command, record | {"key_claims": [claim]})
    for change in (
        {"statement": "No"},
        {"public_key": SIGNER.public_key},
        {"hash": "0" * 64},
        {"kind": 1},
        {"kind": "\ud800"},
        {"statement": "\ud800"},
        {"\ud800": 1},
    ):
        assert "BAD RECEIPT: a key claim" in told(verify_command, record | {"key_claims": [claim | change]})
