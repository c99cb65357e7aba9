"""The load-decide-append loop, over a bounded cache of folded games."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from ninelives.events.chain import EMPTY, Entry
from ninelives.events.record import is_voided
from ninelives.events.sealing import Entropy, seal
from ninelives.events.signing import Receipt, ReceiptKind, Signer
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Damaged, Unavailable
from ninelives.events.store.log import Appended, Log
from ninelives.events.store.stored_game import MISSHAPEN, StoredGame, head_of
from ninelives.projections.reducer import fold
from ninelives.projections.state import State, Status
from ninelives.projections.summary import facts_of, pack_facts
from ninelives.service import metrics
from ninelives.service.cache import Cache
from ninelives.service.deadlines.due import due_of
from ninelives.service.deadlines.uptime import Service, Witness
from ninelives.service.refusals import Code, Refusal
from ninelives.service.rules import commands as do
from ninelives.service.rules.decide import decide
from ninelives.service.rules.draft import Draft
from ninelives.service.settings import Settings

MAX_ATTEMPTS = 25
# A read applies a timeout that is this late, so that games go on even with no worker.
OVERDUE_MS = 500
_TAIL_EVENTS = 6
_MAX_TAIL_EVENTS = 32


class Game(NamedTuple):
    state: State
    receipt: Receipt
    # The last few entries, so that an ordinary reply or push needs no read.
    tail: list[Entry]
    voided: bool = False


class Outcome(NamedTuple):
    game: Game
    refusal: Refusal | None = None


# What the caller wants of a game in this state; None if it is already so. It may raise a Refusal.
Intent = Callable[[State], do.Command | None]


def no_such_game() -> Refusal:
    """The same words for a game that is missing and for one that is hidden."""
    return Refusal(Code.NOT_FOUND, "There is no such game, or it is private.")


class Games:
    def __init__(
        self,
        log: Log,
        clock: Clock,
        witness: Witness,
        signer: Signer | None,
        entropy: Entropy,
        settings: Settings,
    ) -> None:
        self._log = log
        self._clock = clock
        self._witness = witness
        self._signer = signer
        self._entropy = entropy
        self._bot_delay_ms = settings.bot_delay_ms
        self._cache: Cache[Game] = Cache(settings.cached_games)
        self.cached = self._cache.get
        # The heads that this process is writing now. Their wake-ups can arrive before Redis's reply.
        self.appending: list[str] = []
        # Told of each append, and given None for one whose outcome is unknown.
        self.on_append: Callable[[str, Game | None], None] = lambda game_id, game: None

    def find(self, game_id: str) -> Game | None:
        """The game as the log has it now. The cache may be behind, so this always asks Redis."""
        game = self._caught_up(game_id)
        if game is None and (stored := self._log.load(game_id)):
            game = game_from(stored)
        if game is None:
            self._cache.drop(game_id)
        else:
            self._cache.put(game_id, game)
        return game

    def get(self, game_id: str) -> Game:
        if game := self.find(game_id):
            return game
        raise no_such_game()

    def read(self, game_id: str) -> Game:
        """Like `get`, for showing: a timeout that no worker has applied is applied first."""
        game = self.get(game_id)
        deadline_ms = game.state.deadline_ms
        if deadline_ms is not None and self._clock.now_ms() > deadline_ms + OVERDUE_MS:
            with suppress(Unavailable):
                return self.meet_deadline(game) or self.get(game_id)
        return game

    def entries_after(self, game: Game, seq: int) -> list[Entry]:
        missing = game.state.version - seq
        if missing <= len(game.tail):
            return game.tail[-missing:] if missing > 0 else []
        return self._log.up_to(game.state.id, seq + 1, head_of(game.receipt))

    def create(self, draft: Draft) -> Game:
        """If a game has this id already, gives that one."""
        if game := self._append(None, draft):
            return game
        self._log.replicate(draft.state.id)
        return self.get(draft.state.id)

    def run(self, game_id: str, intent: Intent, received_ms: int) -> Game:
        game, refusal = self.attempt(game_id, intent, received_ms)
        if refusal:
            raise refusal
        return game

    def attempt(self, game_id: str, intent: Intent, received_ms: int) -> Outcome:
        """The request keeps its time of arrival through every retry."""
        cached = self._cache.get(game_id)
        if cached and (outcome := self._try(cached, intent, received_ms, confirmed=False)):
            return outcome
        for _ in range(MAX_ATTEMPTS):
            if outcome := self._try(self.get(game_id), intent, received_ms, confirmed=True):
                return outcome
        raise Unavailable("the game changed under every attempt")

    def _try(self, game: Game, intent: Intent, received_ms: int, confirmed: bool) -> Outcome | None:
        """An append checks the head by itself. Saying no, or that it is done, needs a confirmed head."""
        state, deadline_ms = game.state, game.state.deadline_ms
        try:
            command = intent(state)
            if command and deadline_ms is not None and received_ms > deadline_ms:
                self.meet_deadline(game)
                return None
            draft = command and decide(state, command, received_ms, self._clock.now_ms())
        except Refusal as refusal:
            return Outcome(game, refusal) if confirmed else None
        if draft and draft.events:
            appended = self._append(game, draft)
            return appended and Outcome(appended)
        if not confirmed:
            return None
        self._log.replicate(state.id)
        return Outcome(game)

    def meet_deadline(self, game: Game) -> Game | None:
        """Apply the timeout that is due, or give the time again if we were down. None if it must wait."""
        state, now_ms = game.state, self._clock.now_ms()
        deadline_ms = state.deadline_ms
        assert deadline_ms is not None
        service = Service.WAS_UP
        if state.status is Status.PLAYING and state.prompt:
            service = self._witness.at_deadline(state.id, state.prompt.since_ms, deadline_ms, now_ms)
        if service is Service.UNKNOWN:
            return None
        now_ms = max(self._clock.now_ms(), deadline_ms)
        down = service is Service.WAS_DOWN
        met = self._append(
            game, decide(state, do.Extend() if down else do.Expire(), now_ms, now_ms), deadline_ms
        )
        if met and down:
            metrics.EXTENSIONS.inc()
        elif met:
            metrics.TIMER_LATENESS.observe((now_ms - deadline_ms) / 1_000)
        return met

    def _append(self, game: Game | None, draft: Draft, not_before_ms: int = 0) -> Game | None:
        assert self._signer, "only a process with the signing key appends"
        state, head = draft.state, head_of(game.receipt) if game else EMPTY
        entries = seal(state.id, head, draft.events, self._entropy)
        receipt = self._signer.sign(ReceiptKind.GAME, state.id, entries[-1])
        due, facts = due_of(state, self._bot_delay_ms), pack_facts(facts_of(state))
        self.appending.append(receipt["hash"])
        try:
            result = self._log.append(head, entries, receipt, due, facts, not_before_ms)
        except Unavailable:
            self.on_append(state.id, None)
            raise
        finally:
            self.appending.remove(receipt["hash"])
        if result is Appended.EARLY:
            self._clock.sync()
            time.sleep(0.002)
            return None
        if result is Appended.CONFLICT:
            metrics.CONFLICTS.inc()
            return None
        metrics.APPENDS.inc()
        appended = Game(state, receipt, _tail(game, entries))
        self._cache.put(state.id, appended)
        self.on_append(state.id, appended)
        return appended

    def _caught_up(self, game_id: str) -> Game | None:
        game = self._cache.get(game_id)
        news = game and self._log.after(game_id, head_of(game.receipt))
        if not game or not news:
            return None
        if news["receipt"]:
            game = Game(
                _folded(game_id, news["events"], game.state), news["receipt"], _tail(game, news["events"])
            )
        if game.state.status is Status.FINISHED:
            game = game._replace(voided=is_voided(self._log.annex(game_id)[0]))
        return game


def game_from(stored: StoredGame) -> Game:
    state = _folded(stored.game_id, stored.events, None)
    return Game(state, stored.receipt, stored.events[-_TAIL_EVENTS:], is_voided(stored.annex))


def _folded(game_id: str, entries: list[Entry], state: State | None) -> State:
    try:
        return fold(game_id, entries, state)
    except (*MISSHAPEN, AssertionError):
        raise Damaged(game_id, "this release cannot fold its events") from None


def _tail(before: Game | None, entries: list[Entry]) -> list[Entry]:
    """Reaches back to the prompt that was open, since the reply to an action starts there."""
    if before is None:
        return entries
    since_prompt = before.state.version - before.state.prompt.id if before.state.prompt else 0
    return (before.tail + entries)[
        -min(max(len(entries) + since_prompt + 1, _TAIL_EVENTS), _MAX_TAIL_EVENTS) :
    ]
