"""Gathering cosignatures, from a witness on loopback that a test can make misbehave."""

import threading
from base64 import b64decode
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest.mock import Mock

import pytest

from ninelives.service.audit.merkle import is_consistent, root_of
from ninelives.service.audit.notes import Cosigner, checkpoint_from
from ninelives.service.audit.proofs import proof_from
from ninelives.service.ledger import witnesses
from tests.audit.ledgers import Cosigning
from tests.ledger.keeping import settle
from tests.storage.world import conceded, sign_up
from tests.support.processes import free_port


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        status, text = self.server.answer(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.send_response(status)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


class SmallWitness(HTTPServer):
    def __init__(self, name, stack):
        super().__init__(("127.0.0.1", 0), Handler)
        self.signing, self.seen = Cosigning(name), (0, root_of(()))
        self.cosigner = Cosigner(self.signing.key, f"http://127.0.0.1:{self.server_port}")
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        stack.callback(self.server_close)
        stack.callback(self.shutdown)

    def answer(self, body):
        head, _, note = body.partition("\n\n")
        (old, *proof), latest = head.split("\n"), checkpoint_from(note)
        if old != f"old {self.seen[0]}":
            return 409, f"{self.seen[0]}\n"
        if not is_consistent(*self.seen, latest.size, latest.root, [b64decode(each) for each in proof]):
            return 422, ""
        self.seen = latest.size, latest.root
        return 200, f"{Cosigning('stranger').line(latest)}\n{self.signing.line(latest)}\n"


@pytest.fixture
def wired(new_store):
    wired = new_store()
    wired.first = conceded(wired, sign_up(wired, 2))
    return wired


def ask(wired, *cosigners):
    """As a writer that has just taken over, and does not know what they have seen."""
    state = settle(wired)
    return [witnesses.Witness(wired.stored_ledger, each).step(state) for each in cosigners]


def signers(checkpoint):
    return [line.split()[1] for line in checkpoint.signatures[1:]]


def test_cosignatures_join_the_checkpoint_and_a_proof_takes_the_best_that_covers_it(wired, stack):
    one, two = SmallWitness("one", stack).cosigner, SmallWitness("two", stack).cosigner
    ask(wired, one, two)
    assert sorted(signers(wired.ledger.checkpoint())) == ["one", "two"]
    second = conceded(wired, sign_up(wired, 2))
    ask(wired, one)
    assert (wired.ledger.checkpoint().size, signers(wired.ledger.checkpoint())) == (6, ["one"])
    proofs = [proof_from(wired.ledger.proofs(each, 0)["ending"]) for each in (wired.first, second)]
    assert [(each.holds(), len(signers(each.checkpoint))) for each in proofs] == [(True, 2), (True, 1)]
    assert sorted(checkpoint_from(each).size for each in wired.ledger.status()["witnessed"]) == [3, 6]
    witnesses.forget_others(wired.stored_ledger, (one,))
    assert list(wired.stored_ledger.witnessed()) == [str(one.key)]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (None, "cannot be reached"),
        ((403, ""), "does not trust our key"),
        ((409, "99\n"), "does not carry on from"),
        ((409, "²\n"), "does not carry on from"),
        ((422, ""), "does not carry on from"),
        ((200, "<html>" * 20_000), "no cosignature"),
        ((200, "— one AAAAAAAA\n"), "no cosignature"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_witness_that_fails_is_tried_less_often_and_holds_nothing_up(
    wired, stack, monkeypatch, answer, cause
):
    server = SmallWitness("one", stack)
    cosigner = server.cosigner if answer else server.cosigner._replace(url=f"http://127.0.0.1:{free_port()}")
    monkeypatch.setattr(server, "answer", lambda _: answer)
    monkeypatch.setattr(witnesses, "log", log := Mock())
    witness, state = witnesses.Witness(wired.stored_ledger, cosigner), settle(wired)
    assert [witness.step(state) for _ in range(3)] == [200, 400, 800]
    [said] = log.method_calls
    assert cause in said.kwargs["cause"]
    conceded(wired, sign_up(wired, 2))
    assert (settle(wired).checkpoint.size, wired.stored_ledger.witnessed()) == (6, {})
