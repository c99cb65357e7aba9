"""The ledger before checkers that we did not write: Go's sumdb packages, and a witness from PyPI."""

import json
import os
import shutil
import subprocess
from base64 import b64encode
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from ninelives.service.ledger.formats.entries import Kind, LedgerEntry
from ninelives.service.ledger.formats.merkle import consistency_proof
from ninelives.service.ledger.formats.notes import checkpoint_from, log_key
from ninelives.service.processes.programs import conda_program
from tests.audit.ledgers import checkpoint_over
from tests.ledger.keeping import settle
from tests.storage import world
from tests.support.http_games import Match
from tests.support.processes import Process, clean_environ, free_port
from tests.support.pure_games import SIGNER
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow
ORIGIN = "games.example/v1/ledger"
# Where Debian's golang-golang-x-mod-dev puts it.
GO_PATH = Path("/usr/share/gocode")


@pytest.fixture(scope="module")
def go_check(tmp_path_factory):
    if not (shutil.which("go") and (GO_PATH / "src/golang.org/x/mod").is_dir()):
        assert not os.environ.get("CI"), "CI must install golang-go and golang-golang-x-mod-dev"
        pytest.skip("needs Debian's golang-go and golang-golang-x-mod-dev")
    program = tmp_path_factory.mktemp("go") / "check"
    environ = clean_environ(GOPATH=GO_PATH, GO111MODULE="off", CGO_ENABLED=0)
    subprocess.run(
        ["go", "build", "-o", program, Path(__file__).parent / "sumdb/main.go"], env=environ, check=True
    )
    return lambda task: subprocess.run([program], input=json.dumps(task), capture_output=True, text=True)


def test_go_verifies_our_checkpoints_tiles_and_proofs(go_check, new_service, tmp_path):
    service = new_service(workers=0, archive_url=tmp_path / "archive")
    wired, anyone = service.wired, service.client()
    # Enough for three levels of tiles.
    made = [LedgerEntry(Kind.CREATED, f"{n:020x}", 1, "ab" * 32, n) for n in range(66_000)]
    earlier = checkpoint_over(made[:300], ORIGIN, wired.signer)
    wired.ledger_recovery.load(checkpoint_over(made, ORIGIN, wired.signer), (each.leaf for each in made), 0)
    wired.ledger_recovery.resume()
    service.add_worker()
    match = Match.started(service.players(2)).concede_to(0)
    match.players[1].post(f"{match.path}/disputes", {"seq": 2, "reason": "r"})
    wait_until(lambda: wired.stored_ledger.state().checkpoint.size == 66_004, "the worker", 90)
    proofs = match.players[0].get(f"{match.path}/proof")
    wait_until(lambda: wired.stored_ledger.state().archived_tiles > 2, "some tiles to be archived")
    latest = anyone.send("GET", "/v1/ledger/checkpoint").text
    consistency = consistency_proof(wired.stored_ledger.tree(ORIGIN), 300, checkpoint_from(latest).size)
    task = {
        "Key": anyone.get("/v1/ledger")["verifier_keys"][0],
        "Prefix": f"{service.url}/v1/ledger",
        "Earlier": str(earlier),
        "Latest": latest,
        "Consistency": [b64encode(each).decode() for each in consistency],
        "Proofs": list(proofs.values()),
    }
    done = go_check(task)
    assert (done.stdout, done.stderr) == ("300 to 66004, and 2 proofs\n", "")
    for false in (
        {"Earlier": str(checkpoint_over(made[1:301], ORIGIN, wired.signer))},
        {"Latest": latest.replace("66004", "66003")},
        {"Proofs": [proofs["ending"].replace("index 66002", "index 66001")]},
    ):
        assert go_check(task | false).returncode == 1


class OtherWitness(Process):
    def __init__(self, folder):
        python = conda_program("python 3.12.*", "python")
        home = python.parents[2] / "aics-witness"
        if not (program := home / "bin/aics-witness").exists():
            subprocess.run([python, "-m", "venv", home], check=True)
            subprocess.run([home / "bin/pip", "install", "-q", "aics-witness==0.1.0"], check=True)
        folder.mkdir()
        address, environ = (
            f"127.0.0.1:{free_port()}",
            clean_environ(AICS_WITNESS_CONFIG=folder / "witness.json"),
        )
        self.ask = lambda *words: subprocess.check_output([program, *words], env=environ, text=True)
        printed = self.ask("init", "--name", "witness.example/w1", "--listen", address)
        self.key = next(word for word in printed.split() if word.startswith("witness.example/w1+"))
        self.ask("add-log", "--origin", ORIGIN, "--vkey", str(log_key(ORIGIN, SIGNER.public_key)))
        self.url = f"http://{address}"
        super().__init__([program, "serve"], folder / "log", environ)
        wait_until(self._is_ready, "the witness")

    def _is_ready(self):
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz", trust_env=False).is_success


def test_a_witness_cosigns_growth_and_refuses_a_fork(new_service, stack, tmp_path):
    witness = OtherWitness(tmp_path / "witness")
    stack.callback(witness.kill)
    settings = {"ledger_origin": ORIGIN, "ledger_witnesses": f"{witness.key} {witness.url}"}
    settings["witness_every_ms"] = 1_000

    def audit(service):
        assert service.run("export", "games", "--ledger", "ledger").returncode == 0
        options = ["--ledger", service.url, "--complete", "--public-key", SIGNER.public_key]
        return service.run("verify", "games", *options, "--witness", witness.key)

    honest = new_service(**settings)
    for size in (3, 6):
        Match.started(honest.players(2)).concede_to(0)
        wait_until(lambda size=size: f"has cosigned {size} entries" in honest.run("ledger", "status").stdout)
    done = audit(honest)
    assert done.returncode == 0 and "6 cosigned by 1 of the witnesses" in done.stdout

    # The same name and key, over other games.
    forked = new_service(workers=0, **settings)
    for _ in range(3):
        world.conceded(forked.wired, world.sign_up(forked.wired, 2))
    settle(forked.wired)
    forked.add_worker()
    wait_until(lambda: "that this ledger does not carry on from" in forked.logs(), "the refusal")
    assert ORIGIN in witness.ask("evidence")
    done = audit(forked)
    assert done.returncode == 1 and "BAD LEDGER: fewer than 1" in done.stdout
