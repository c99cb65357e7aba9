"""Every kind of forgery of a game's log is caught, at the right event."""

import pytest

from ninelives.events import game as ev
from ninelives.events.cards import Card
from ninelives.events.seeds import commitment_to
from ninelives.events.signing import Signer
from ninelives.projections.reducer import fold
from ninelives.service.audit.verifier import verify
from ninelives.service.rules import commands as do
from ninelives.service.rules.decide import decide
from tests.audit.records import (
    KEYS,
    assert_unsound,
    event_at,
    first,
    forged,
    history,
    honest,
    receipt_at,
    rehashed,
    resigned,
)
from tests.support.pure_games import SIGNER, record_from

STRANGER = Signer("22" * 32)
OTHER_SEED = "ab" * 32


def before(seed, seq):
    record = honest(seed)
    return fold(record["game_id"], record["events"][: seq - 1])


def conceded_at(seed, seq):
    """Another history that is right by the rules: from this event on, everyone gives up."""
    game_id, timed = history(seed)
    state, timed = before(seed, seq), list(timed[: seq - 1])
    while not state.over:
        draft = decide(state, do.Concede(state.living[0]), state.at_ms, state.at_ms)
        state, timed = draft.state, timed + draft.events
    return record_from(game_id, timed)


# Without the server's key


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda log, at: log[at].update(at_ms=log[at]["at_ms"] + 1), "its hash does not match"),
        (lambda log, at: log[at]["secret"]["data"].update(card="another"), "does not match its seal"),
        (lambda log, at: log[at].update(secret=None), "its secret has been left out"),
        (lambda log, at: log.pop(at), "missing or out of order"),
        (lambda log, at: log.insert(at, log.pop(at + 1)), "missing or out of order"),
        (lambda log, at: log.insert(at, log[at - 1]), "missing or out of order"),
        (lambda log, at: log.__delitem__(slice(at, None)), "missing"),
        (lambda log, at: log[at].update(note="fair"), "unknown field `note`"),
        (lambda log, at: log[at].update(type="card_wished_for"), "its hash does not match"),
    ],
)
def test_an_edit_breaks_the_chain_there(edit, words):
    seed, seq = first(ev.CardDrawn)
    record = honest(seed)
    edit(record["events"], seq - 1)
    assert_unsound(record, seq, words)


def test_a_legal_history_under_the_old_receipt():
    seed, seq = first(ev.CardDrawn)
    record = honest(seed)
    record["events"][seq - 1]["secret"]["salt"] = "0" * 32
    assert_unsound(rehashed(record), len(record["events"]), "it or an earlier event was changed")


def test_events_beyond_the_receipt():
    record = honest()
    record["receipt"] = receipt_at(record, 30)
    assert_unsound(record, 31, "not signed")


def test_a_strangers_signature_passes_only_as_the_strangers():
    record = record_from(*history(0), signer=STRANGER)
    last = len(record["events"])
    assert_unsound(record, last, "not among the keys given")
    assert verify(record).signed_by == (STRANGER.public_key,)
    assert not verify(record, {}).sound
    record["receipt"]["key_id"] = SIGNER.key_id
    assert_unsound(record, last, "did not make")


def test_an_extra_field_in_the_receipt_but_not_beside_it():
    record = honest() | {"texts": {}, "note": "fair"}
    assert verify(record, KEYS).sound
    record["receipt"]["note"] = "fair"
    assert_unsound(record, len(record["events"]), "unknown field `note`")


def test_the_record_of_one_game_under_the_id_of_another():
    assert_unsound(honest() | {"game_id": "another"}, 1, "its hash does not match")


# Re-hashed and re-signed


def test_another_seed():
    assert_unsound(honest() | {"server_seed": OTHER_SEED}, 1, "not the seed sealed in this event")
    assert_unsound(forged(0, 1, server_seed=OTHER_SEED), 1, "not the one that it committed to")


def test_another_seed_with_its_own_commitment_does_not_give_the_deal():
    seed, seq = first(ev.GameStarted, first_seat_named=True)
    record = forged(seed, 1, server_seed=OTHER_SEED, seed_commitment=commitment_to(OTHER_SEED))
    assert_unsound(record, seq + 1, "the hand is not the one the seed gives")


def test_a_players_seed_swapped_for_another():
    seed = next(n for n in range(99) if verify(honest(n), None).seeded_by and started(n)[1].first_seat_named)
    seq = next(seq for seq, (_, event) in enumerate(history(seed)[1], 1) if type(event) is ev.SeedAdded)
    assert_unsound(forged(seed, seq, seed="0" * 32), started(seed)[0] + 1, "not the one the seed gives")


def started(seed):
    return next(
        (n, event) for n, (_, event) in enumerate(history(seed)[1], 1) if type(event) is ev.GameStarted
    )


def another_card(event):
    return {"card": Card.NOPE if event.card is Card.DEFUSE else Card.DEFUSE}


def reversed_cards(event):
    return {"cards": event.cards[::-1]}


@pytest.mark.parametrize(
    ("kind", "fields", "rig", "words"),
    [
        (ev.PileDealt, {}, reversed_cards, "the draw pile is not the one the seed gives"),
        (ev.PileShuffled, {}, reversed_cards, "the Shuffle's order is not the one the seed gives"),
        (ev.CardStolen, {}, another_card, "the stolen card is not the one the seed gives"),
        (ev.CardGiven, {"by": ev.By.DEADLINE}, another_card, "given at the deadline is not the one"),
        (ev.KittenPlaced, {"by": ev.By.DEADLINE}, lambda e: {"position": e.position ^ 1}, "Kitten's place"),
        (
            ev.GameStarted,
            {"first_seat_named": False},
            lambda e: {"first_seat": e.first_seat ^ 1},
            "first player",
        ),
        (ev.CardDrawn, {}, another_card, "not the top card"),
        (ev.FutureSeen, {}, lambda e: {"cards": e.cards[1:]}, "not the top of the draw pile"),
        (ev.GameFinished, {}, lambda e: {"winner": e.winner ^ 1}, "its `winner` is"),
        (ev.TurnOpened, {}, lambda e: {"deadline_ms": e.deadline_ms - 1}, "its `deadline_ms` is"),
        (ev.TurnOpened, {}, lambda e: {"seat": e.seat ^ 1}, "it gives the turn to seat"),
        (ev.NopeWindowClosed, {"cancelled": True}, lambda e: {"cancelled": False}, "`cancelled` is false"),
        (ev.CardsPlayed, {}, lambda e: {"cards": (Card.EXPLODING_KITTEN,)}, "illegal_action"),
        (ev.CardDrawn, {"by": ev.By.PLAYER}, lambda e: {"seat": e.seat ^ 1}, "illegal_action"),
        (ev.NopePlayed, {}, lambda e: {"prompt": e.prompt - 1}, "stale_prompt"),
        (ev.NopePlayed, {}, lambda e: {"seat": -1}, "nobody sits at seat -1"),
        (ev.PlayerConceded, {}, lambda e: {"seat": 9}, "nobody sits at seat 9"),
        (ev.GameCreated, {}, lambda e: {"max_players": 6}, "invalid_request"),
    ],
)
def test_a_rigged_event(kind, fields, rig, words):
    seed, seq = first(kind, **fields)
    assert_unsound(forged(seed, seq, **rig(event_at(seed, seq))), seq, words)


def test_a_turn_skipped_by_leaving_out_its_draw():
    seed, seq = first(ev.CardDrawn)
    record = honest(seed)
    del record["events"][seq - 1]
    assert_unsound(resigned(record), seq, "nothing has happened that calls for one")


def test_a_play_with_no_nope_window():
    seed, seq = first(ev.NopeWindowOpened)
    record = honest(seed)
    del record["events"][seq - 1]
    assert_unsound(resigned(record), seq, "the rules call for nope_window_opened")


@pytest.mark.parametrize("kind", [ev.CardDrawn, ev.NopeWindowClosed, ev.CardGiven, ev.KittenPlaced])
def test_a_timeout_before_its_deadline(kind):
    seed, seq = first(kind, by=ev.By.DEADLINE)
    at_ms = before(seed, seq).deadline_ms - 300
    assert_unsound(forged(seed, seq, at_ms=at_ms), seq, "timed out 300 ms before its deadline")


def test_an_extension_before_the_deadline():
    seed, seq = first(ev.PromptExtended)
    at_ms = before(seed, seq).deadline_ms - 1
    assert_unsound(forged(seed, seq, at_ms=at_ms), seq, "extended 1 ms before its deadline")


@pytest.mark.parametrize("kind", [ev.CardDrawn, ev.NopePlayed, ev.CardGiven, ev.KittenPlaced])
def test_an_answer_after_its_deadline(kind):
    seed, seq = first(kind, by=ev.By.PLAYER)
    at_ms = before(seed, seq).deadline_ms + 1
    assert_unsound(forged(seed, seq, at_ms=at_ms), seq, "accepted 1 ms after its deadline")


@pytest.mark.parametrize("command", [do.Expire(), do.Concede(0)])
def test_the_deadline_itself_is_neither_early_nor_late(command):
    seed, seq = first(ev.CardDrawn)
    game_id, timed = history(seed)
    state = before(seed, seq)
    draft = decide(state, command, state.deadline_ms, state.deadline_ms + 5)
    assert draft.events[0][0] == state.deadline_ms
    assert verify(record_from(game_id, [*timed[: seq - 1], *draft.events]), KEYS, running=True).sound


def test_time_that_runs_backwards_or_splits_a_decision():
    seed, seq = first(ev.PileDealt)
    at_ms = history(seed)[1][seq - 1][0]
    assert_unsound(forged(seed, seq, at_ms=at_ms - 7), seq, "7 ms before that of the event before it")
    assert_unsound(forged(seed, seq, at_ms=at_ms + 7), seq, "7 ms after the decision")


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (
            lambda e: e["secret"].update(seen_by=[0, 1]),
            "shown to seats [0, 1], where the rules show it to [1]",
        ),
        (lambda e: e["data"].update(seat=True), "its `seat` is true"),
        (lambda e: e["data"].update(count=8.0), "its `count` is 8.0"),
        (lambda e: e["data"].update(e["secret"]["data"]), 'public data has the extra field "cards"'),
        (lambda e: e.update(secret=None), "it has no secret"),
        (lambda e: e["secret"].update(salt=""), "secret.salt`"),
    ],
)
def test_a_hand_stored_in_another_way(edit, words):
    seed, seq = first(ev.HandDealt, seat=1)
    record = honest(seed)
    edit(record["events"][seq - 1])
    assert_unsound(resigned(record), seq, words)


def test_a_game_cut_short_is_sound_only_as_a_running_one_and_only_between_appends():
    seed, seq = first(ev.CardDrawn)
    game_id, timed = history(seed)
    between, within = record_from(game_id, timed[: seq - 1]), record_from(game_id, timed[:seq])
    assert_unsound(between, seq, "stops before the game is over")
    assert verify(between, KEYS, running=True).sound
    assert verify(within, KEYS, running=True).seq == seq + 1


def test_an_event_after_the_end():
    game_id, timed = history(0)
    extra = (timed[-1][0], ev.GameCancelled(ev.CancelReason.OPERATOR, "staff"))
    assert_unsound(record_from(game_id, [*timed, extra]), len(timed) + 1, "after the end")


def test_a_cancellation_by_nobody():
    seed, seq = first(ev.CardDrawn)
    assert_unsound(forged(seed, seq, ev.GameCancelled(ev.CancelReason.OPERATOR, None)), seq, "whose key")
    assert_unsound(forged(seed, seq, ev.GameCancelled(ev.CancelReason.EMPTY, None)), seq, "calls for one")


def test_the_first_of_several_faults_is_named():
    seed, seq = first(ev.PileShuffled)
    record = forged(seed, seq, **reversed_cards(event_at(seed, seq)))
    record["events"][-2]["at_ms"] += 1
    assert_unsound(record, seq, "Shuffle")
    record["events"][4]["at_ms"] += 1
    assert_unsound(record, 5, "hash")


# Kept receipts


def test_a_legal_history_that_contradicts_a_receipt():
    seed, seq = first(ev.CardDrawn)
    real, other = honest(seed), conceded_at(seed, seq)
    assert verify(other, KEYS, [receipt_at(real, seq - 1)]).sound
    kept = [receipt_at(real, n) for n in (seq + 1, seq, seq - 1)]
    assert_unsound(other, seq, "contradicts a kept receipt", receipts=kept)
    kept = [receipt_at(real, 2), receipt_at(real, seq + 1)]
    assert_unsound(other, seq + 1, f"one of events 3 to {seq + 1}", receipts=kept)
    assert_unsound(other, len(other["events"]) + 1, "a kept receipt is for event", receipts=[real["receipt"]])


@pytest.mark.parametrize(
    ("receipt", "words"),
    [
        (lambda record: receipt_at(record, 9) | {"hash": "0" * 64}, "did not make"),
        (lambda record: receipt_at(record, 9, STRANGER), "not among the keys given"),
        (lambda record: honest(1)["receipt"], "for another game"),
        (lambda record: receipt_at(record, 9) | {"seq": 0}, "$.seq`"),
        (lambda record: None, "Expected `object`"),
    ],
)
def test_a_bad_receipt_is_not_blamed_on_the_record(receipt, words):
    record = honest()
    assert_unsound(record, None, words, chain="receipt", receipts=[receipt(record)])


# Later releases


@pytest.mark.parametrize(
    ("edit", "seq"),
    [
        (lambda record: record.update(format="ninelives-record/2"), None),
        (lambda record: record["events"][0]["data"].update(rules_version=99), 1),
        (lambda record: record["events"][0]["data"].update(random_version=2), 1),
        (lambda record: record["events"][20].update(type="card_wished_for"), 21),
        (lambda record: record["events"][20].update(v=99), 21),
    ],
)
def test_an_unknown_version_is_neither_sound_nor_unsound(edit, seq):
    record = honest()
    edit(record)
    verdict = verify(resigned(record), KEYS)
    assert (verdict.sound, verdict.unknown_version, verdict.seq) == (False, True, seq)


def test_an_unknown_version_hides_no_bad_signature():
    record = honest()
    record["events"][0]["data"]["rules_version"] = 99
    assert_unsound(rehashed(record), len(record["events"]), "was changed")
