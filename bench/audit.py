"""`ninelives audit` of a server with many games, and again with nothing new."""

import random

from bench.footprint import _timed
from bench.machine import measured
from bench.stock import HOUR_EACH, next_answer, without_syncing
from bench.tables import SEATS
from ninelives.events.actions import Answer, Signed
from ninelives.events.chain import EMPTY, Head
from ninelives.events.sealing import seal
from ninelives.events.signing import ReceiptKind
from ninelives.events.store.stored_game import StoredGame
from ninelives.events.terms import Entrant
from ninelives.service.accounts.accounts import Role
from ninelives.service.deadlines.due import due_of
from ninelives.service.rules.commands import Act, Create
from ninelives.service.rules.decide import decide
from ninelives.service.rules.lobby import create
from tests.support.devices import Device
from tests.support.waiting import wait_until

COUNTS = (2_000, 20_000)


def audit():
    """Every move is signed, and every game has players of its own. Each count gets a new folder."""
    with measured() as service:
        wired, rng, stocked = service.wired, random.Random(0), 0
        _, token = wired.players.create_key(Role.AUDITOR, "Benchmark")
        for count in COUNTS:
            with without_syncing(service):
                for _ in range(count - stocked):
                    wired.ledger_queue.add([_play_out(wired, rng)])
            stocked = count
            wired.projector.rebuild()
            _wait_for_ledger(wired, 3 * count)
            for run in ("first run", "again with nothing new"):
                arguments = "audit", service.url, service.folder / f"audit-{count}"
                seconds, peak_kb = _timed(service, *arguments, NINELIVES_TOKEN=token)
                assert f"passed: {count:,} games" in (service.folder / "output").read_text()
                yield f"`audit`, {count:,} games, {run}", f"{seconds:.1f} s; at most {peak_kb / 1_024:.0f} MB"


def _wait_for_ledger(wired, size):
    wait_until(
        lambda: (found := wired.stored_ledger.state().checkpoint) and found.size == size,
        timeout_s=30 + size / 100,
    )


def _play_out(wired, rng):
    """Stores a finished game, past the feeds, and gives its id."""
    game_id, at_ms, devices = (
        wired.seating.new_game_id(),
        wired.clock.now_ms(),
        [Device() for _ in range(SEATS)],
    )
    entrants = tuple(Entrant(wired.players.sign_up(f"Seat {seat}")[0].id) for seat in range(SEATS))
    terms = Create(entrants, SEATS, options=HOUR_EACH, auto_start=True)
    draft = create(game_id, rng.randbytes(32).hex(), terms, at_ms)
    log = seal(game_id, EMPTY, draft.events, rng.randbytes)
    while not draft.state.over:
        body, move = next_answer(draft.state, rng)
        signed = Signed(**devices[move.seat].signature(log[-1] | {"game_id": game_id}, body))
        draft = decide(draft.state, Act(move.seat, Answer(move.answer.action, signed=signed)), at_ms, at_ms)
        log += seal(game_id, Head(log[-1]["seq"], log[-1]["hash"]), draft.events, rng.randbytes)
    receipt = wired.signer.sign(ReceiptKind.GAME, game_id, log[-1])
    game = StoredGame(game_id, log, receipt, {"events": [], "receipt": None}, {})
    wired.log.install(game, due_of(draft.state, 0))
    return game_id
