"""The ledger, proofs and annex receipts, as a player and an auditor get them."""

import json

import pytest

from ninelives.service.api.app import create_app
from ninelives.service.cli.export import export
from ninelives.service.ledger.formats.notes import checkpoint_from
from ninelives.service.ledger.formats.proofs import proof_from
from tests.audit.ledgers import judged
from tests.audit.records import run, saved
from tests.ledger.keeping import settle
from tests.storage.world import conceded, sign_up
from tests.support.http_games import Match
from tests.support.waiting import wait_until


def refusal(match, seat, prompt=1):
    return match.players[seat].refused("POST", f"{match.path}/actions", {"type": "nope", "prompt": prompt})


@pytest.fixture(scope="module")
def voided(service):
    """A game with refusals by both seats, a dispute by seat 1 and a ruling, and seat 1's saved replies."""
    match = Match.started(service.players(2))
    refusal(match, 0)
    match.replies = [
        refusal(match, 1),
        match.players[1].post(f"{match.path}/disputes", {"seq": 2, "reason": "r"}),
    ]
    match.concede_to(0)
    ruling = {"outcome": "upheld", "note": "n", "void": True}
    match.replies.append(
        service.key("auditor").post(f"{match.path}/disputes/{match.replies[1]['id']}/ruling", ruling)
    )
    return match


def test_saved_replies_show_an_annex_that_was_cut(voided, tmp_path):
    record = voided.record()
    emptied = record | {"annex": {"events": [], "receipt": None}, "voided": False}
    for reply, receipts in zip(voided.replies, (2, 1, 2), strict=True):
        kept = ("--receipt", saved(tmp_path / "kept", reply))
        status, [line] = judged(saved(tmp_path / "game", record), *kept)
        assert (status, line["receipts_checked"]) == (0, receipts)
        status, [line] = judged(saved(tmp_path / "game", emptied), *kept)
        assert (status, line["chain"]) == (1, "annex")


def test_a_receipt_is_the_same_on_a_retry_and_holds_nothing_of_the_chain(service):
    match = Match.started(service.players(2))
    refusal(match, 0)
    receipt = refusal(match, 1)["annex_receipt"]
    refusal(match, 0, prompt=2)
    assert refusal(match, 1)["annex_receipt"] == receipt
    [own] = match.players[1].get(f"{match.path}/annex")["events"]
    shown = {name: own[name] for name in ("type", "v", "at_ms")} | {
        "data": own["data"] | own["secret"]["data"]
    }
    assert receipt == shown | {name: receipt[name] for name in ("kind", "key_id", "game_id", "signature")}
    assert match.players[1].refused("GET", f"{match.path}/proof")["code"] == "not_over"


def test_one_download_holds_the_record_its_proof_and_my_receipts(voided, tmp_path):
    bundle = voided.players[1].get(f"{voided.path}/bundle")
    assert [each["type"] for each in bundle["receipts"]] == [
        "action_refused",
        "dispute_opened",
        "dispute_ruled",
    ]
    assert json.loads(proof_from(bundle["proof"]["annex"]).leaf)["seq"] == 4
    status, [line] = judged(saved(tmp_path / "bundle", bundle))
    assert (status, line["receipts_checked"], line["entered_late"]) == (0, 3, False)
    assert line["ledger_index"] == proof_from(bundle["proof"]["ending"]).place


def test_the_checkpoint_and_tiles_are_open_and_verify_reads_them(service, voided, tmp_path):
    anyone, proof = service.client(), voided.players[0].get(f"{voided.path}/proof")
    reply = anyone.send("GET", "/v1/ledger/checkpoint")
    assert reply.headers["Content-Type"] == "text/plain; charset=utf-8"
    assert checkpoint_from(reply.text).origin == anyone.get("/v1/ledger")["origin"]
    tile = anyone.send("GET", "/v1/ledger/tile/0/000.p/2")
    held = anyone.send("GET", "/v1/ledger/tile/0/000.p/2", headers={"If-None-Match": tile.headers["ETag"]})
    assert (len(tile.content), held.status_code) == (64, 304)
    for name in ("0/x999/000", "0/0", "entries/000.p/256", "64/000", "../checkpoint%00"):
        assert anyone.send("GET", f"/v1/ledger/tile/{name}").status_code == 404
    game, kept = saved(tmp_path / "game", voided.record()), saved(tmp_path / "kept", proof)
    for url in (service.url, f"{service.url}/v1/ledger/", f"{service.url}/v1/ledger/checkpoint"):
        status, lines = judged(game, "--ledger", url, "--checkpoint", kept)
        assert (status, [each["result"] for each in lines]) == (0, ["ledger", "sound"])
    assert "no ledger there" in judged(game, "--ledger", f"{service.url}/elsewhere")[1][0]["reason"]


def test_no_cache_may_serve_a_tile_of_the_ledger_from_before_a_restart(new_store):
    wired, path = new_store(), "/v1/ledger/tile/entries/000.p/3"
    anyone = create_app(wired).test_client()
    conceded(wired, sign_up(wired, 2))
    settle(wired)
    old = anyone.get(path)
    wired.ledger_recovery.restart("games.example/2", wired.clock.now_ms() + 1)
    settle(wired)
    new = anyone.get(path, headers={"If-None-Match": old.headers["ETag"]})
    assert (old.cache_control.no_cache, old.cache_control.immutable) == (True, False)
    assert new.status_code == 200 and new.data != old.data


@pytest.mark.slow
def test_an_export_with_its_ledger_is_complete_and_a_game_left_out_is_missing(new_service):
    service = new_service()
    players = [service.player("Eve"), service.player("Bo"), service.player("Bo")]
    finished, cancelled, _ = (Match.started(players[:2]) for _ in range(3))
    finished.concede_to(0)
    service.key("operator").post(f"{cancelled.path}/cancel")
    wait_until(lambda: service.wired.stored_ledger.state().checkpoint, "a worker")
    assert service.run("export", "all.gz", "--ledger", "ledger.gz").returncode == 0
    against = ("--ledger", service.folder / "ledger.gz", "--complete")
    status, lines = judged(service.folder / "all.gz", *against)
    assert (status, lines[0]["unended"], len(lines)) == (0, 1, 3)
    done = service.run("export", "some", "--player", " eve")
    assert "Exported 2 games" in done.stderr
    assert service.run("export", "finished", "--status", "finished").returncode == 0
    status, lines = judged(service.folder / "finished", *against)
    assert (status, lines[-1]["result"], lines[-1]["game_id"]) == (1, "missing", cancelled.id)
    for name, words in (("Bo", players[2].id), ("Nobody", "No player has the id or the name")):
        done = service.run("export", "none", "--player", name)
        assert done.returncode == 1 and words in done.stderr and not (service.folder / "none").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["eve.CSV"], "ninelives report"),
        (["games.zip"], ".ndjson.gz"),
        (["games", "--ledger", "./games"], "two files"),
        (["games", "--since", "2027-01-01", "--until", "2026-01-01"], "is after"),
    ],
)
def test_a_mistaken_export_is_refused_before_it_begins(arguments, words):
    result = run(export, *arguments)
    assert result.exit_code == 2 and words in result.output
