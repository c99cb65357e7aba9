"""Gathering cosignatures, from a witness on loopback that a test can make misbehave."""

import hashlib
import struct
import threading
from base64 import b64decode, b64encode
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest.mock import Mock

import pytest
from cryptography.hazmat.primitives.asymmetric.mldsa import MLDSA44PrivateKey

from ninelives.service import metrics
from ninelives.service.ledger import witnesses
from ninelives.service.ledger.formats.merkle import is_consistent, root_of
from ninelives.service.ledger.formats.notes import checkpoint_from, checkpoint_of
from ninelives.service.ledger.formats.proofs import proof_from
from ninelives.service.ledger.settings import Cosigner, cosigners_from
from ninelives.service.settings import CannotStart, Settings
from ninelives.service.wiring import Services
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
        self.requests, self.others = 0, [Cosigning("stranger")]
        self.cosigner = Cosigner(self.signing.key, f"http://127.0.0.1:{self.server_port}")
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        stack.callback(self.server_close)
        stack.callback(self.shutdown)

    def answer(self, body):
        self.requests += 1
        head, _, note = body.partition("\n\n")
        (old, *proof), latest = head.split("\n"), checkpoint_from(note)
        if old != f"old {self.seen[0]}":
            return 409, f"{self.seen[0]}\n"
        if not is_consistent(*self.seen, latest.size, latest.root, [b64decode(each) for each in proof]):
            return 422, ""
        self.seen = latest.size, latest.root
        return 200, "".join(f"{each.line(latest)}\n" for each in (*self.others, self.signing))


class MlDsaCosigning:
    """A witness's ML-DSA-44 key. Its message is laid out as c2sp.org/tlog-cosignature has it."""

    def __init__(self, name):
        self._name, self._key = name, MLDSA44PrivateKey.generate()
        material = b"\x06" + self._key.public_key().public_bytes_raw()
        self._id = hashlib.sha256(f"{name}\n".encode() + material).digest()[:4]
        self.published = f"{name}+{self._id.hex()}+{b64encode(material).decode()}"

    def line(self, checkpoint, time_s=1_798_166_400):
        name, origin = self._name.encode(), checkpoint.origin.encode()
        layout = f">12s{len(name) + 1}pQ{len(origin) + 1}pQQ32s"
        message = struct.pack(
            layout, b"subtree/v1\n", name, time_s, origin, 0, checkpoint.size, checkpoint.root
        )
        return f"— {self._name} {b64encode(self._id + time_s.to_bytes(8) + self._key.sign(message)).decode()}"


@pytest.fixture
def wired(new_store):
    wired = new_store()
    wired.first = conceded(wired, sign_up(wired, 2))
    return wired


def loops(wired, *cosigners):
    return witnesses.witnesses_for(wired.stored_ledger, cosigners, wired.settings.witness_every_ms)


def take_a_turn(wired, witness, state):
    """As when the interval has passed."""
    for key in wired.store.scan("nl:{ledger}:witnessed:asked:*"):
        wired.store.call("DEL", key)
    return witness.step(state)


def ask(wired, *cosigners):
    """As a writer that has just taken over."""
    state = settle(wired)
    for witness in loops(wired, *cosigners):
        take_a_turn(wired, witness, state)


def signers(checkpoint):
    return [line.split()[1] for line in checkpoint.signatures[1:]]


def test_a_clock_set_back_does_not_put_off_a_witnesss_next_turn(wired, stack):
    one = SmallWitness("one", stack).cosigner
    ask(wired, one)
    [turn] = wired.store.scan("nl:{ledger}:witnessed:asked:*")
    wired.store.call("PEXPIRE", turn, wired.settings.witness_every_ms + 3_600_000)
    conceded(wired, sign_up(wired, 2))
    [witness] = loops(wired, one)
    assert witness.step(settle(wired)) <= wired.settings.witness_every_ms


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
    [witness], state = loops(wired, cosigner), settle(wired)
    assert [take_a_turn(wired, witness, state) for _ in range(3)] == [1_000, 2_000, 4_000]
    [said] = log.method_calls
    assert cause in said.kwargs["cause"]
    conceded(wired, sign_up(wired, 2))
    assert (settle(wired).checkpoint.size, wired.stored_ledger.witnessed()) == (6, {})


def test_a_witness_gets_one_request_in_ten_seconds_whoever_the_writer_is(wired, stack):
    server = SmallWitness("one", stack)
    for _ in range(3):
        [witness] = loops(wired, server.cosigner)
        wait_ms = witness.step(settle(wired))
        conceded(wired, sign_up(wired, 2))
    assert server.requests == 1 and 1_000 < wait_ms <= 10_000


def test_a_witness_that_has_seen_more_than_we_stored_is_asked_from_there_at_its_next_turn(wired, stack):
    server = SmallWitness("one", stack)
    server.seen = settle(wired).checkpoint[1:3]
    conceded(wired, sign_up(wired, 2))
    [witness], state = loops(wired, server.cosigner), settle(wired)
    assert [(witness.step(state) > 0, server.requests) for _ in range(2)] == [(False, 1), (True, 1)]
    take_a_turn(wired, witness, state)
    assert signers(wired.ledger.checkpoint()) == ["one"]


def test_witnesses_that_are_out_of_step_cosign_the_same_checkpoint(wired, stack):
    for witness in loops(wired, SmallWitness("one", stack).cosigner, SmallWitness("two", stack).cosigner):
        witness.step(settle(wired))
        conceded(wired, sign_up(wired, 2))
    assert sorted(signers(proof_from(wired.ledger.proofs(wired.first, 0)["ending"]).checkpoint)) == [
        "one",
        "two",
    ]


def test_every_worker_has_a_sample_for_a_witness_from_the_start(wired, stack):
    cosigner = SmallWitness("sampled", stack).cosigner
    [follower] = loops(wired, cosigner)

    def sample():
        follower.step(None)
        [family] = metrics.LEDGER_WITNESSED.collect()
        return [each.value for each in family.samples if each.labels == {"witness": "sampled"}]

    assert sample() == [0]
    ask(wired, cosigner)
    assert sample() == [3]


def test_a_witness_with_an_ml_dsa_key_beside_its_other_is_asked_once_for_both(wired, stack):
    server, signing = SmallWitness("one", stack), MlDsaCosigning("one")
    server.others.append(signing)
    url = server.cosigner.url
    cosigners = cosigners_from(f"{signing.published} {url}, {server.cosigner.key} {url}")
    ask(wired, *cosigners)
    latest = checkpoint_from(str(wired.ledger.checkpoint()))
    assert server.requests == 1 and all(latest.signature_by(each.key) for each in cosigners)
    other = checkpoint_of(latest.origin, latest.size + 1, latest.root).with_signatures(latest.signatures)
    assert other.signature_by(cosigners[0].key) is None


def test_the_settings_as_an_operator_gives_them():
    a, b = Cosigning("a.example").key, Cosigning("b.example").key
    found = cosigners_from(f"{a} https://a.example/w/,\n{b}  http://b.example/add-checkpoint")
    assert found == ((a, "https://a.example/w"), (b, "http://b.example"))
    for setting, words in (
        ({"ledger_witnesses": str(a)}, "WITNESSES .* 1 has no such URL"),
        ({"ledger_witnesses": f"{a} http://a, c{b} http://b"}, "2 has no such key"),
        ({"ledger_origin": "https://games.example"}, "ORIGIN must be a name"),
    ):
        with pytest.raises(CannotStart, match=words):
            Services(Settings(redis_url="redis://localhost", **setting))
