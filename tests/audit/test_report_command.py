import codecs
import csv
import gzip
import json
import random

import pytest

from ninelives.events.game import CancelReason
from ninelives.events.signing import Signer
from ninelives.events.terms import Entrant, Options
from ninelives.service.cli.report import report
from ninelives.service.rules import commands as do
from ninelives.service.rules.decide import decide
from ninelives.service.rules.lobby import create
from tests.audit.leagues import START_MS, dealt, recorded
from tests.audit.records import ANNEX, FIXTURES, FIXTURES_2, honest, run, saved, with_annex
from tests.support.pure_games import SIGNER


def game(*commands, players=("ada", "ben", "cy"), seed=0):
    drafts = [dealt(random.Random(seed), players)]
    for command in commands:
        drafts.append(decide(drafts[-1].state, command, START_MS, START_MS))
    return recorded(drafts)


def reported(tmp_path, *records, options=()):
    result = run(report, saved(tmp_path / "games.ndjson", *records), "--json", *options)
    return result.exit_code, json.loads(result.stdout)


def rows(tmp_path, *records):
    result = run(report, saved(tmp_path / "games.ndjson", *records), "--csv", "-")
    return table(result)


def table(result):
    assert result.stdout_bytes.startswith(codecs.BOM_UTF8)
    return list(csv.DictReader(result.stdout_bytes.decode("utf-8-sig").splitlines()))


def test_a_row_tells_what_each_seat_did(tmp_path):
    record = with_annex(honest())
    found = rows(tmp_path, record)
    answers = [each["data"] for each in record["events"] if {"by", "seat"} <= each["data"].keys()]
    for seat, row in enumerate(found):
        by = [each["by"] for each in answers if each["seat"] == seat]
        assert (row["player_id"], row["voided"]) == (f"player{seat}", "true")
        assert (int(row["moves"]), int(row["timeouts"])) == (by.count("player"), by.count("deadline"))
        assert row["late_answers"] == row["disputes"] == ("1" if seat == 1 else "0")
    assert sorted(int(row["place"]) for row in found) == [*range(1, len(found) + 1)]


def test_places_go_by_who_went_out_first_and_a_cancelled_game_has_no_winner(tmp_path):
    cancelled = game(do.Concede(2), do.Cancel(CancelReason.APP, "app1"), seed=1)
    found = rows(tmp_path, game(do.Concede(1), do.Concede(0)), cancelled)
    assert [row["place"] for row in found] == ["2", "3", "1", "", "", "3"]


def test_a_forfeit_is_not_a_concession():
    result = run(report, FIXTURES_2 / "tournament.json.gz", "--csv", "-")
    _, loser = table(result)
    assert (loser["place"], loser["forfeited"], loser["conceded"]) == ("2", "true", "false")


def test_cancellations_after_the_deal_are_listed_by_who(tmp_path):
    who = [(CancelReason.APP, "app1"), *[(CancelReason.OPERATOR, "key7")] * 2]
    records = [game(do.Cancel(*each), seed=seed) for seed, each in enumerate(who)]
    in_lobby = json.loads((FIXTURES / "cancelled.json").read_text())
    ids = [record["game_id"] for record in records]
    _, found = reported(tmp_path, *records, honest())
    assert found["cancellations"] == [
        {"role": "operator", "by": "key7", "count": 2, "game_ids": ids[1:]},
        {"role": "app", "by": "app1", "count": 1, "game_ids": ids[:1]},
    ]
    assert "2 by operator key7" in run(report, tmp_path / "games.ndjson").stdout
    assert reported(tmp_path, in_lobby)[1]["totals"]["games"] == 1


def test_failed_ready_checks_are_listed_by_who_missed_them_and_so_is_a_cancellation_in_one(tmp_path):
    terms = do.Create((Entrant("ada"),), options=Options(ready_check=True))
    drafts = [create("game1", "00" * 32, terms, START_MS)]
    for seal, ending in enumerate([do.Expire(), do.Expire(), do.Cancel(CancelReason.OPERATOR, "key7")]):
        for command in (do.Join("ghost", seed_hash=f"{seal:064}"), do.Start(None), ending):
            state = drafts[-1].state
            at_ms = state.deadline_ms if command == do.Expire() else state.at_ms
            drafts.append(decide(state, command, at_ms, at_ms))
    _, found = reported(tmp_path, recorded(drafts))
    assert found["failed_checks"] == [{"role": "player", "by": "ghost", "count": 2, "game_ids": ["game1"]}]
    assert [each["by"] for each in found["cancellations"]] == ["key7"]
    assert (found["totals"]["cancelled_in_check"], found["totals"]["cancelled_in_lobby"]) == (1, 0)
    run(report, tmp_path / "games.ndjson", "--html", tmp_path / "report.html")
    assert "2 by player ghost, in game1" in (tmp_path / "report.html").read_text()


def test_the_released_records_are_counted_and_their_signer_checked():
    result = run(report, FIXTURES, "--signing-keys", FIXTURES / "signing-keys.json")
    assert (result.exit_code, "5 sound games" in result.stdout) == (0, True)
    result = run(report, FIXTURES)
    assert (result.exit_code, "0 sound games and 5 not proved" in result.stdout) == (2, True)


@pytest.mark.parametrize("order", [1, -1])
def test_a_game_counts_once_with_its_latest_annex(tmp_path, order):
    code, found = reported(tmp_path, *[honest(), honest(), with_annex(honest())][::order])
    assert (code, found["duplicates"], found["totals"]["games"], found["totals"]["voided"]) == (0, 2, 1, 1)


@pytest.mark.parametrize("part", ["log", "annex"])
def test_neither_of_two_histories_counts(tmp_path, part):
    one, other = {
        "log": (game(do.Concede(0), do.Concede(1)), game(do.Concede(0), do.Concede(2))),
        "annex": (with_annex(honest(), ANNEX[:1]), with_annex(honest(), ANNEX[1:])),
    }[part]
    code, found = reported(tmp_path, one, other, honest(1))
    assert (code, found["left_out"], found["totals"]["games"]) == (1, {"two_histories": 1}, 1)


def test_what_is_left_out_is_named_with_its_cause(tmp_path):
    edited, later = honest(1), honest(2) | {"format": "ninelives-record/9"}
    edited["events"][5]["at_ms"] += 1
    code, found = reported(tmp_path, honest(), edited, later, options=[tmp_path / "missing"])
    assert (code, found["totals"]["games"]) == (1, 1)
    assert [(each["cause"], each["line"]) for each in found["omissions"]] == [
        ("unsound", 2),
        ("unknown_version", 3),
        ("unreadable", None),
    ]
    assert reported(tmp_path, honest(), later)[0] == 2


def test_a_record_by_another_signer_is_left_out(tmp_path):
    assert reported(tmp_path, honest(), options=["--public-key", SIGNER.public_key])[0] == 0
    code, found = reported(tmp_path, honest(), options=["--public-key", Signer("22" * 32).public_key])
    assert (code, found["totals"]["games"]) == (1, 0)


@pytest.mark.parametrize(("key", "cause"), [("11" * 32, "PRIVATE key"), (SIGNER.key_id, "a `key_id`")])
def test_the_wrong_half_of_a_key_does_not_make_a_forgery(key, cause, tmp_path):
    result = run(report, saved(tmp_path / "game", honest()), "--public-key", key)
    assert result.exit_code == 2 and cause in result.output


def test_text_from_a_record_stays_text(tmp_path):
    names = ["=1+1", " @SUM(A1)", '<script>alert("x")</script>', "\x1b[2J\n-2", "Zoë\xa0👩\u200d🚀"]
    record = game(do.Cancel(CancelReason.OPERATOR, names[2] + names[3]), players=names)
    cells = [row["player_id"] for row in rows(tmp_path, record)]
    assert cells == ["'=1+1", "' @SUM(A1)", names[2], "\\x1b[2J\\n-2", names[4]]
    result = run(report, tmp_path / "games.ndjson", "--html", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "\\x1b[2J" in result.stdout and "&lt;script&gt;" in page
    assert "<script" not in page and "\x1b" not in page


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--csv", "games.ndjson"], "would be overwritten"),
        (["--csv", "other.ndjson.gz"], "named like a record"),
        (["--csv", "out", "--html", "out"], "one place"),
        (["--csv", "-", "--json"], "one place"),
        (["--html", "nowhere/out.html"], "no folder"),
        (["--public-key", "abc"], "neither a public key of 64 hex digits nor the name of a file"),
    ],
)
def test_a_slip_is_refused_before_anything_is_written(tmp_path, monkeypatch, options, words):
    monkeypatch.chdir(tmp_path)
    before = saved(tmp_path / "games.ndjson", honest()).read_text()
    result = run(report, "games.ndjson", *options)
    assert (result.exit_code, words in result.output) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == [before]


def test_an_earlier_report_survives_a_run_that_counts_nothing(tmp_path):
    out = tmp_path / "seats.csv.gz"
    run(report, "-", "--csv", out, stdin=json.dumps(honest()))
    assert run(report, tmp_path / "missing", "--csv", out).exit_code == 2
    assert b"player0" in gzip.decompress(out.read_bytes())
