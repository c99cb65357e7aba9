from dataclasses import replace

import pytest

from ninelives.events.signing import ReceiptKind, Signer
from ninelives.service.audit.verifier import verify
from tests.audit.records import ANNEX, KEYS, assert_unsound, honest, late_nope, resigned, with_annex
from tests.support.pure_games import SIGNER

REFUSED, READ, OPENED, RULED = ANNEX


def test_the_two_chains_may_be_signed_by_different_keys():
    later = Signer("33" * 32)
    record = with_annex(honest(), signer=later)
    verdict = verify(record, KEYS | {later.key_id: later.public_key})
    assert (verdict.sound, verdict.voided) == (True, True)
    assert_unsound(record, 4, "not among the keys given", "annex")


@pytest.mark.parametrize(
    ("edit", "seq", "words"),
    [
        (lambda annex: annex["events"][0]["data"].update(late_by_ms=900), 1, "hash"),
        (lambda annex: annex["events"][0]["secret"]["data"]["action"].update(type="draw"), 1, "seal"),
        (lambda annex: annex["events"].pop(1), 2, "missing or out of order"),
        (lambda annex: annex["events"].pop(), 4, "cut off"),
        (lambda annex: annex["events"].clear(), 1, "cut off"),
        (lambda annex: annex.update(receipt=None), 4, "Expected `object`"),
        (lambda annex: annex.update(note="fair"), None, "unknown field"),
        (lambda annex: annex.clear(), None, "missing required field `events`"),
    ],
)
def test_an_edit(edit, seq, words):
    record = with_annex(honest())
    edit(record["annex"])
    assert_unsound(record, seq, words, "annex")


@pytest.mark.parametrize(
    ("events", "seq", "words"),
    [
        ([REFUSED, replace(READ, game_seq=9_999)], 2, "refers to event 9999"),
        ([replace(OPENED, seq=0)], 1, "refers to event 0"),
        ([replace(REFUSED, seat=7)], 1, "nobody sat at seat 7"),
        ([replace(OPENED, player_id="stranger")], 1, "never in the game"),
        ([RULED, OPENED], 1, "has not been opened"),
        ([OPENED, OPENED], 2, "opened for a second time"),
        ([OPENED, RULED, RULED], 3, "for a second time"),
        ([replace(READ, staff_id=5)], 1, "malformed"),
    ],
)
def test_a_well_signed_annex_that_makes_no_sense(events, seq, words):
    assert_unsound(with_annex(honest(), events), seq, words, "annex")


def test_a_refused_action_shown_to_another_seat():
    record = with_annex(honest())
    record["annex"]["events"][0]["secret"]["seen_by"] = [0, 1]
    assert_unsound(resigned(record), 1, "shown to seats [0, 1]", "annex")


def test_voided_must_agree_with_the_rulings():
    assert_unsound(with_annex(honest()) | {"voided": False}, None, "a ruling voids", "annex")
    assert_unsound(honest() | {"voided": True}, None, "no ruling voids", "annex")
    assert_unsound(honest() | {"voided": 0}, None, "`voided` is 0", "annex")


def test_a_receipt_for_one_chain_does_not_stand_for_the_other():
    record = with_annex(honest())
    record["annex"]["receipt"] = SIGNER.sign(
        ReceiptKind.GAME, record["game_id"], record["annex"]["events"][-1]
    )
    assert_unsound(record, 4, "for the other chain", "annex")


def test_only_a_kept_receipt_shows_that_an_annex_was_withheld_or_rewritten():
    whole = with_annex(honest())
    kept = [whole["annex"]["receipt"]]
    assert verify(whole, KEYS, kept).receipts_checked == 1
    rewritten = with_annex(honest(), [REFUSED, READ, OPENED, replace(RULED, voided=False)])
    for record, seq in ((honest(), 1), (rewritten, 4)):
        assert verify(record, KEYS).sound
        assert_unsound(record, seq, "kept receipt", "annex", kept)


def test_an_event_of_a_later_release():
    record = with_annex(honest())
    record["annex"]["events"][1]["type"] = "appeal_lodged"
    verdict = verify(resigned(record), KEYS)
    assert (verdict.unknown_version, verdict.chain, verdict.seq) == (True, "annex", 2)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (
            lambda e: {"received_ms": e.received_ms - 5_024},
            "is 40, and it was received 4984 ms before the deadline",
        ),
        (lambda e: {"late_by_ms": 41}, "is 41, and it was received 40 ms after the deadline"),
        (lambda e: {"late_by_ms": None, "code": "stale_prompt"}, "is null, and it was received 40 ms after"),
        (lambda e: {"late_by_ms": None}, 'its `code` is "too_late"'),
        (lambda e: {"code": "illegal_action"}, 'its `code` is "illegal_action"'),
        (lambda e: {"game_seq": e.prompt - 1}, "had no deadline then"),
        (lambda e: {"prompt": 1, "action": replace(e.action, prompt=1)}, "had no deadline then"),
        (lambda e: {"action": replace(e.action, prompt=1)}, "its action answers prompt 1"),
        (lambda e: {"v": 2}, "the game's rules write version 1"),
    ],
)
def test_a_refusal_whose_arithmetic_is_wrong(change, words):
    refused = late_nope(honest()["events"])
    assert verify(with_annex(honest(), [refused]), KEYS).sound
    assert_unsound(with_annex(honest(), [replace(refused, **change(refused))]), 1, words, "annex")
