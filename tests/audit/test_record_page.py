"""docs/record.md against the product, and against a reading of the page that shares no code with it."""

import hashlib
import hmac
import json
import re
from base64 import b64decode
from dataclasses import MISSING, fields
from itertools import count
from pathlib import Path

import msgspec
import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from ninelives.events.actions import Action, Answer, Signed
from ninelives.events.base import stored_fields
from ninelives.events.codec import ANNEX, GAME
from ninelives.events.signed_moves import signs_move
from ninelives.events.terms import Deal, Entrant, Options
from ninelives.service.audit.saved_files import key_from, records_in
from ninelives.service.audit.verifier import Verdict, verify
from ninelives.service.cli.verify import verify as verify_command
from ninelives.service.rules import commands as do
from ninelives.service.rules.chance import Chance, Purpose
from ninelives.service.rules.decide import decide
from ninelives.service.rules.lobby import create
from tests.audit.ledgers import judged
from tests.audit.records import FIXTURES, FIXTURES_3, honest, run, saved

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "record.md").read_text()


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.M | re.S)


VECTORS = json.loads((DOCS / "test-vectors.json").read_text())
RECORD, ANNEX_RECEIPT, PUBLIC_KEY = VECTORS["record"], VECTORS["annex_receipt"], VECTORS["public_key"]
STREAM, DEAL, BOOKLET = VECTORS["stream"], VECTORS["deal"], VECTORS["booklet_deal"]
INPUTS = STREAM["server_seed"], STREAM["game_id"], STREAM["seeds"]
CARDS = [
    name
    for name, copies in re.findall(r"`(\w+)` (\d)", PAGE.split("with their copies:")[1].split("##")[0])
    for _ in range(int(copies))
]


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def words(server_seed, game_id, seeds, purpose, use):
    for block in count():
        message = rfc8785.dumps(["ninelives-random/1", game_id, seeds, purpose, use, block])
        mac = hmac.digest(bytes.fromhex(server_seed), message, "sha256")
        yield from (int.from_bytes(mac[at : at + 4], "big") for at in range(0, 32, 4))


def below(stream, n):
    return next(word for word in stream if word < 2**32 - 2**32 % n) % n


def shuffle(stream, items):
    items = list(items)
    for i in reversed(range(1, len(items))):
        j = below(stream, i + 1)
        items[i], items[j] = items[j], items[i]
    return items


def deal(inputs, players):
    cards = shuffle(
        words(*inputs, "deal", 0), (card for card in CARDS if card not in ("defuse", "exploding_kitten"))
    )
    rest = (
        cards[7 * players :] + ["defuse"] * (1 if players == 5 else 2) + ["exploding_kitten"] * (players - 1)
    )
    return {
        "first_seat": below(words(*inputs, "first_seat", 0), players),
        "hands": [sorted([*cards[7 * seat : 7 * seat + 7], "defuse"]) for seat in range(players)],
        "pile": shuffle(words(*inputs, "pile", 0), rest),
    }


def test_the_record_vector():
    assert verify(RECORD, key_from(PUBLIC_KEY)).sound
    assert RECORD["events"][0]["data"]["seed_commitment"] == sha256(bytes.fromhex(RECORD["server_seed"]))
    covered = []
    for chain in (RECORD, RECORD["annex"]):
        prev = None
        for event in chain["events"]:
            assert event["sealed"] == (event["secret"] and sha256(rfc8785.dumps(event["secret"])))
            hashed = {name: event[name] for name in ("seq", "type", "v", "at_ms", "data", "sealed")}
            covered.append(rfc8785.dumps({"game_id": RECORD["game_id"], "prev": prev, **hashed}))
            prev = sha256(covered[-1])
            assert event["hash"] == prev
        receipt = dict(chain["receipt"])
        signature = bytes.fromhex(receipt.pop("signature"))
        covered.append(rfc8785.dumps(receipt))
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(PUBLIC_KEY)).verify(signature, covered[-1])
        assert (receipt["hash"], receipt["key_id"]) == (prev, sha256(bytes.fromhex(PUBLIC_KEY))[:16])
    assert blocks("text")[0].encode().splitlines() == covered[1:3]


def test_the_signed_move_and_key_claim_vectors():
    request, claim = map(json.loads, blocks("json"))
    signed, head = request.pop("signed"), RECORD["events"][1]["hash"]
    message = {"kind": "ninelives-action/1", "game_id": "example", "seq": 2, "hash": head, "action": request}
    assert blocks("text")[1].strip().encode() == rfc8785.dumps(message)
    assert (
        Ed25519PrivateKey.from_private_bytes(b"\x22" * 32).sign(rfc8785.dumps(message)).hex()
        == signed["signature"]
    )
    think_ms = request.pop("think_ms")
    assert signs_move(Signed(**signed), "example", head, Answer(msgspec.convert(request, Action), think_ms))
    [found] = verify(RECORD | {"key_claims": [claim]}, key_from(PUBLIC_KEY)).key_claims
    assert found == {"public_key": signed["public_key"], "statement": "Mine"}


def test_the_ledger_and_annex_receipt_vectors(tmp_path):
    key, [disputed] = Ed25519PublicKey.from_public_bytes(bytes.fromhex(PUBLIC_KEY)), RECORD["annex"]["events"]
    receipt = dict(ANNEX_RECEIPT)
    key.verify(bytes.fromhex(receipt.pop("signature")), rfc8785.dumps(receipt))
    assert all(receipt[name] == disputed[name] for name in ("type", "v", "at_ms", "data"))

    entries, proof = "\n".join(VECTORS["ledger_entries"]), VECTORS["proof"]
    leaves = [
        rfc8785.dumps(
            {"kind": kind, "game_id": "example", "late": False}
            | {name: event[name] for name in ("seq", "hash", "at_ms")}
        )
        for kind, event in zip(("created", "over", "annex"), (*RECORD["events"], disputed), strict=True)
    ]
    assert entries.encode().splitlines() == leaves
    a, b, c = (hashlib.sha256(b"\0" + leaf).digest() for leaf in leaves)
    root = hashlib.sha256(b"\1" + hashlib.sha256(b"\1" + a + b).digest() + c).digest()
    path, body, signature = proof.split("\n\n")
    _, extra, _, *hashes = path.splitlines()
    assert [b64decode(each.split()[-1]) for each in (extra, *hashes, body)] == [leaves[1], a, c, root]
    key.verify(b64decode(signature.split()[-1])[4:], f"{body}\n".encode())

    bundle = RECORD | {"proof": {"ending": proof, "annex": None}, "receipts": [ANNEX_RECEIPT]}
    header = {"format": "ninelives-ledger/1", "checkpoint": f"{body}\n\n{signature}", "witnessed": []}
    (tmp_path / "ledger").write_text(f"{json.dumps(header)}\n{entries}")
    assert key_from(VECTORS["ledger_key"]) == key_from(PUBLIC_KEY)
    status, [_, line] = judged(
        saved(tmp_path / "bundle", bundle), "--ledger", tmp_path / "ledger", "--complete"
    )
    assert (status, line["ledger_index"], line["receipts_checked"]) == (0, 1, 1)


@pytest.mark.parametrize(
    ("fresh", "draw", "mix"),
    [(words, below, shuffle), (Chance, Chance.below, Chance.shuffled)],
    ids=["page", "product"],
)
def test_the_stream_vector(fresh, draw, mix):
    a, b, c = (fresh(*INPUTS, Purpose(STREAM["purpose"]), STREAM["use"]) for _ in range(3))
    assert [draw(a, 2**32) for _ in range(10)] == STREAM["words"]
    assert [draw(b, bound) for bound in STREAM["bounds"]] == STREAM["below"]
    assert list(mix(c, range(10))) == STREAM["shuffle"]


def test_the_deal_vector():
    assert deal(INPUTS, 2) == DEAL
    server_seed, game_id, [seed] = INPUTS
    state = create(game_id, server_seed, do.Create((Entrant("p0"), Entrant("p1"))), 0).state
    for command in (do.AddSeed(1, seed), do.Start()):
        state = decide(state, command, 0, 0).state
    hands = [list(player.hand) for player in state.players]
    assert {"first_seat": state.turn.seat, "hands": hands, "pile": list(state.draw_pile)} == DEAL


def test_the_booklet_vector():
    server_seed, game_id, [seed] = INPUTS
    plain = [card for card in CARDS if card not in ("defuse", "exploding_kitten")]
    cards = shuffle(words(*INPUTS, "deal", 0), sorted([*plain, "defuse", "defuse"]))
    assert BOOKLET["seed_hash"] == sha256(seed.encode())
    assert BOOKLET["hands"] == [sorted([*cards[at : at + 7], "defuse"]) for at in (0, 7)]
    assert BOOKLET["pile"] == shuffle(words(*INPUTS, "pile", 0), [*cards[14:], "exploding_kitten"])

    options = Options(deal=Deal.BOOKLET, ready_check=True)
    terms = do.Create((Entrant("p0"), Entrant("p1")), options=options, seed_hash=BOOKLET["seed_hash"])
    state = create(game_id, server_seed, terms, 0).state
    for command in (do.Start(), do.Reveal(0, seed, sha256(b"another"))):
        state = decide(state, command, 0, 0).state
    assert [list(player.hand) for player in state.players] == BOOKLET["hands"]
    assert (state.turn.seat, list(state.draw_pile)) == (BOOKLET["first_seat"], BOOKLET["pile"])


def test_the_page_foretells_every_use_of_chance_in_whole_games():
    purposes = set()
    [(_, seeded_with_a_join)] = records_in(str(FIXTURES / "five-players.json.gz"))
    for record in (seeded_with_a_join, *map(honest, range(25))):
        log = [
            (each["type"], each["data"] | (each["secret"] or {"data": {}})["data"])
            for each in record["events"]
        ]
        inputs = (
            record["server_seed"],
            record["game_id"],
            [e["seed"] for _, e in log if e.get("seed")],
        )
        hands = [e["cards"] for kind, e in log if kind == "hand_dealt"]
        dealt, uses = deal(inputs, len(hands)), count()
        assert dealt["hands"] == hands
        for purpose, among, outcome in chances_in(log, dealt["hands"], dealt["pile"]):
            stream = words(*inputs, purpose, next(uses))
            assert outcome == (
                shuffle(stream, among) if purpose == "shuffle" else among[below(stream, len(among))]
            )
            purposes.add(purpose)
    assert purposes == {"shuffle", "steal", "gift", "placement"}


def chances_in(log, hands, pile):
    """Follows the cards, and gives each use of chance with what it chose among."""
    for kind, e in log:
        timeout, giver, taker, cards = e.get("by") == "deadline", None, None, []
        match kind:
            case "pile_shuffled":
                yield "shuffle", pile, e["cards"]
                pile = list(e["cards"])
            case "kitten_placed":
                if timeout:
                    yield "placement", range(len(pile) + 1), e["position"]
                pile.insert(e["position"], "exploding_kitten")
            case "card_stolen":
                giver, taker, cards = e["target"], e["seat"], [e["card"]]
                yield "steal", sorted(hands[giver]), e["card"]
            case "card_given":
                giver, taker, cards = e["seat"], e["to"], [e["card"]]
                if timeout:
                    yield "gift", sorted(hands[giver]), e["card"]
            case "card_demanded" if e["hit"]:
                giver, taker, cards = e["target"], e["seat"], [e["named"]]
            case "card_drawn":
                assert pile.pop(0) == e["card"]
                taker, cards = e["seat"], [e["card"]] * (e["card"] != "exploding_kitten")
            case "cards_played" | "nope_played" | "kitten_defused":
                giver, cards = e["seat"], e.get("cards", ["nope" if kind == "nope_played" else "defuse"])
        for card in cards:
            if giver is not None:
                hands[giver].remove(card)
            if taker is not None:
                hands[taker].append(card)


@pytest.mark.parametrize("kind", [*GAME.types.values(), *ANNEX.types.values()], ids=lambda kind: kind.TYPE)
def test_each_event_is_listed_with_its_fields(kind):
    rows = re.findall(r"^\| ((?:`\w+`,? )+)\| (`.*) \|$", PAGE[PAGE.index("## Game events") :], re.M)
    row = next(data for kinds, data in rows if f"`{kind.TYPE}`" in kinds and "`: " not in data)
    cells = row.partition(", seen by")[0].partition(". Secret:")[::2]
    public, secret = (re.findall(r"`(\w\w+)`", cell) for cell in cells)
    later = re.findall(rf"^\| [^|]*`{kind.TYPE}`[^|]* \| `(\w+)`: ", PAGE, re.M)
    stored = [field for field in stored_fields(kind) if field.name not in kind.SECRET]
    assert public == [field.name for field in stored if field.default is MISSING]
    assert later == [field.name for field in stored if field.default is not MISSING]
    assert secret == list(kind.SECRET)


def test_each_field_of_a_verdict_is_listed():
    assert {field.name for field in fields(Verdict)} <= set(
        re.findall(r"`(\w+)`", PAGE.split("## The verdict")[1])
    )


def test_the_auditors_page_shows_what_verify_prints(monkeypatch):
    monkeypatch.chdir(FIXTURES_3)
    name, shown = re.search(
        r"\$ ninelives verify (.*?)\n(.*?)```", (DOCS / "auditing.md").read_text(), re.S
    ).groups()
    printed = " ".join(run(verify_command, name).output.split())
    assert all(" ".join(part.split()) in printed for part in shown.split("…"))
