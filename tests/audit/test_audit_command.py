"""`ninelives audit`, against a stand-in that can cheat, and once against the real service."""

import gzip
import json
import time
from contextlib import closing

import pytest

from ninelives.events.signing import Signer
from ninelives.service.audit.audit import Audit
from ninelives.service.cli import audit as command
from ninelives.service.cli.audit_folder import AuditFolder
from ninelives.service.cli.verify import verify
from tests.audit.ledgers import Cosigning, entries_of, other_history
from tests.audit.records import history, honest, run, with_annex
from tests.audit.signed_games import SignedGame
from tests.audit.stand_in import StandIn, serving
from tests.support.devices import Device
from tests.support.http_games import Match
from tests.support.processes import clean_environ, ninelives
from tests.support.pure_games import SIGNER, record_from
from tests.support.waiting import wait_until

OTHER_KEY = Signer("22" * 32)


def ended_ms(record):
    return record["events"][-1]["at_ms"]


GAMES = sorted(map(honest, range(4)), key=ended_ms)
IDS = [each["game_id"] for each in GAMES]


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("NINELIVES_TOKEN", "staff")
    monkeypatch.setattr(command, "_LEDGER_WAIT_S", 0)
    with serving(StandIn()) as running:
        running.enter(*GAMES[:3])
        yield running


@pytest.fixture
def audit(server, tmp_path):
    def audited(*options):
        server.sent, server.asked = [], []
        return run(command.audit, server.url, tmp_path / "audit", *options)

    return audited


def faults(result):
    lines = map(json.loads, result.stdout.splitlines())
    return [
        (each["result"], each.get("game_id"))
        for each in lines
        if each["result"] not in ("sound", "duplicate", "ledger", "audit")
    ]


@pytest.mark.slow
@pytest.mark.ci
def test_a_real_server_is_audited_with_a_staff_key_alone(new_service, tmp_path):
    service = new_service(rate_limits="on")
    auditor, players, folder = service.key("auditor"), service.players(2), tmp_path / "audit"

    def audited(token=auditor.token):
        return ninelives("audit", service.url, folder, environ=clean_environ(NINELIVES_TOKEN=token))

    assert "passed: 0 games" in audited().stdout
    Match.started(players).play_out()
    service.key("operator").post(f"{Match.started(players).path}/cancel")
    disputed = Match.started(players).concede_to(0)
    done = audited()
    assert (done.returncode, "3 games, all sound, none missing; 3 records fetched" in done.stdout) == (
        0,
        True,
    )
    assert "1 game cancelled after the deal" in done.stdout and "Verifying" in done.stderr

    players[1].post(f"{disputed.path}/disputes", {"seq": 2, "reason": "Why?"})
    wait_until(lambda: players[1].get(f"{disputed.path}/proof")["annex"])
    assert "3 games, all sound, none missing; 1 record fetched" in audited().stdout
    assert "1 dispute" in (folder / "report.html").read_text()
    for token, cause in ((players[0].token, "not a staff key"), ("mistyped", "401")):
        done = audited(token)
        assert (done.returncode, cause in done.stdout) == (2, True)


def test_a_later_run_fetches_and_verifies_only_what_is_new(server, audit, tmp_path, monkeypatch):
    assert SIGNER.public_key in audit().stdout
    folder, examined, examine = tmp_path / "audit", [], Audit.examine
    monkeypatch.setattr(
        Audit, "examine", lambda *given: examined.append(given[1]["game_id"]) or examine(*given)
    )
    written = (folder / "report.html").stat().st_mtime_ns

    again = audit()
    assert (again.exit_code, server.sent, examined) == (0, [], [])
    assert "3 games, all sound" in again.stdout and "no sign of bias" in again.stdout
    assert not any("tile" in path for path in server.asked)
    assert (folder / "report.html").stat().st_mtime_ns == written

    server.enter(GAMES[3])
    assert (audit().exit_code, server.sent, examined) == (0, IDS[3:], IDS[3:])
    assert "4 sound games" in (folder / "report.html").read_text()
    assert run(verify, folder, "--ledger", folder / "ledger.ndjson", "--complete").exit_code == 0


def test_the_summary_calls_nothing_clean_that_could_not_be_checked(server, audit):
    empty = audit("--until", "2000-01-01").stdout
    assert "has no deal to check; no pair of players to test;" in empty and "no signed move" in empty
    game = SignedGame()
    game.make(game.signed(game.a_later_turn(), Device()))
    server.enter(game.ended())
    assert "0 unsigned moves by seats that otherwise sign, and 1 signed by another key" in audit().stdout


def test_a_ruling_on_an_old_game_is_fetched(server, audit, tmp_path):
    audit()
    server.records[1] = voided = with_annex(GAMES[1])
    server.entries.append(entries_of(voided)[-1])
    assert (audit().exit_code, server.sent) == (0, [IDS[1]])
    assert "3 finished, of which 1 voided" in (tmp_path / "audit" / "report.html").read_text()


def test_a_withheld_game_is_missing_until_it_is_given(server, audit, tmp_path):
    withheld = server.records.pop(1)
    result = audit("--json")
    assert (result.exit_code, faults(result)) == (1, [("missing", IDS[1])])
    assert "1 missing" in (tmp_path / "audit" / "report.html").read_text()
    assert "did NOT PASS: 2 sound, 1 missing" in audit().stdout
    server.records.append(withheld)
    assert (audit().exit_code, server.sent) == (0, [IDS[1]])


def test_a_withheld_ruling_another_history_and_a_strangers_signature_stay_unsound(server, audit):
    server.entries.append(entries_of(with_annex(GAMES[0]))[-1])
    server.records[1] = other_history(GAMES[1])
    server.records[2] = record_from(*next(h for h in map(history, range(4)) if h[0] == IDS[2]), OTHER_KEY)
    for _ in range(2):
        result = audit("--json")
        assert (result.exit_code, sorted(faults(result))) == (
            1,
            [("unsound", each) for each in sorted(IDS[:3])],
        )


def test_a_game_that_the_ledger_lacks_waits_only_for_a_minute(server, audit, monkeypatch):
    server.records.append(GAMES[3])
    monkeypatch.setattr(time, "time", lambda: ended_ms(GAMES[3]) / 1_000 + 59)
    result = audit()
    assert (result.exit_code, "1 game ended too lately" in result.stdout) == (0, True)
    monkeypatch.setattr(time, "time", lambda: ended_ms(GAMES[3]) / 1_000 + 61)
    result = audit("--json")
    assert (result.exit_code, faults(result)) == (2, [("not_proved", IDS[3])])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"entries": entries_of(GAMES[0], *GAMES[2:])}, "it was rewritten"),
        ({"entries": entries_of(GAMES[0], *GAMES[2:], honest(5))}, "it was rewritten"),
        ({"entries": entries_of(*GAMES[:2])}, "it was cut back"),
        ({"origin": "games.example/2", "entries": entries_of(GAMES[3])}, "it is another ledger"),
        ({"signers": [OTHER_KEY]}, f"no longer lists the key {SIGNER.key_id}"),
    ],
)
def test_the_server_is_held_to_what_was_kept(server, audit, tmp_path, change, words):
    audit()
    kept = [tmp_path / "audit" / name for name in ("keys.json", "checkpoint", "ledger.ndjson")]
    before = [path.read_bytes() for path in kept]
    vars(server).update(change)
    for _ in range(2):
        result = audit()
        assert (result.exit_code, words in result.stdout) == (1, True)
    assert [path.read_bytes() for path in kept] == before


def test_a_key_that_is_added_is_named(server, audit):
    audit()
    server.signers.append(OTHER_KEY)
    result = audit()
    assert (result.exit_code, f"NEW KEY, {OTHER_KEY.public_key}" in result.stdout) == (0, True)


def test_a_run_that_broke_off_carries_on(server, audit):
    server.allowance = 2
    result = audit()
    assert (result.exit_code, "carries on from here" in result.stdout) == (2, True)
    server.allowance = 9
    assert (audit().exit_code, server.sent) == (0, [IDS[2]])


def test_what_befalls_the_folder_is_mended_or_named(server, audit, tmp_path):
    audit()
    folder = tmp_path / "audit"
    (folder / "ledger.ndjson").write_text("spoilt\nspoilt\n")
    (folder / ".cache.sqlite").write_text("spoilt" * 99)
    next((folder / "records").glob(f"{IDS[0]}*")).unlink()
    assert (audit().exit_code, server.sent) == (0, [IDS[0]])
    edited = GAMES[1] | {"voided": True}
    next((folder / "records").glob(f"{IDS[1]}*")).write_bytes(gzip.compress(json.dumps(edited).encode()))
    assert faults(audit("--json")) == [("unsound", IDS[1])]


def test_a_period_bounds_what_is_fetched_and_counted(server, audit):
    period = ("--since", ended_ms(GAMES[1]), "--until", ended_ms(GAMES[2]))
    assert ("passed: 1 game," in audit(*period).stdout, server.sent) == (True, [IDS[1]])
    assert ("passed: 3 games" in audit().stdout, server.sent) == (True, [IDS[0], IDS[2]])
    assert "passed: 1 game," in audit(*period).stdout


def test_witnesses_can_be_required(server, audit):
    witness = Cosigning("one.example")
    assert audit("--witness", witness.key).exit_code == 1
    server.witnesses.append(witness)
    assert audit("--witness", witness.key).exit_code == 0


def test_a_games_id_chooses_no_path(server, audit, tmp_path):
    server.records.append(GAMES[3] | {"game_id": "../../escaped"})
    assert audit().exit_code == 1
    assert [path.parent.name for path in tmp_path.rglob("*.gz")] == ["records"] * 4


def test_a_slip_is_named_and_nothing_is_overwritten(server, audit, tmp_path, monkeypatch):
    def refusal(result):
        assert result.exit_code == 2
        return result.output

    (tmp_path / "report.html").write_text("mine")
    assert "give a new or empty folder" in refusal(run(command.audit, server.url, tmp_path))
    assert (tmp_path / "report.html").read_text() == "mine"
    assert "URL comes first" in refusal(run(command.audit, "audit", server.url))
    with closing(AuditFolder(tmp_path / "audit")):
        assert "another audit is using it" in refusal(audit())
    server.account["app_id"] = "app1"
    assert "confined to one app" in refusal(audit())
    monkeypatch.delenv("NINELIVES_TOKEN")
    assert "Set NINELIVES_TOKEN" in refusal(audit())
