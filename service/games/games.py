"""Loading games and running commands on them, over a bounded cache of folded games."""

# The functions that are defined afresh for each move would otherwise evaluate theirs each time.
from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, Protocol

from ninelives.events.actions import Answer, Signed
from ninelives.events.chain import EMPTY, Entry
from ninelives.events.codec import TooNew, Undecodable
from ninelives.events.record import is_voided
from ninelives.events.signed_moves import oldest_signable, signs_move
from ninelives.events.signing import Receipt, ReceiptKind
from ninelives.events.store.appending import Append, Appender, NoAppend
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Damaged, FromLaterRelease, Unavailable
from ninelives.events.store.log import Appended, Due, Log
from ninelives.events.store.stored_game import StoredGame, head_of
from ninelives.projections.feed_payload import pack_payload, payload_of
from ninelives.projections.reducer import fold
from ninelives.projections.state import State, Status
from ninelives.service import metrics
from ninelives.service.cache import Cache
from ninelives.service.refusals import Code, Refusal, invalid
from ninelives.service.rules import commands as do
from ninelives.service.rules.decide import decide
from ninelives.service.rules.draft import Draft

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
    appended: bool = False


# What the caller wants of a game in this state; None if it is already so. It may raise a Refusal.
Intent = Callable[[State], do.Command | None]


def no_such_game() -> Refusal:
    """The same words for a game that is missing and for one that is hidden."""
    return Refusal(Code.NOT_FOUND, "There is no such game, or it is private.")


class Deadlines(Protocol):
    """What `service/deadlines/` does for the loop."""

    def due(self, state: State) -> Due: ...

    def held_until_ms(self, state: State) -> int: ...

    def apply(self, games: Games, game: Game) -> Game | None: ...


class Games:
    def __init__(
        self, log: Log, appender: Appender, clock: Clock, timeouts: Deadlines, cached_games: int
    ) -> None:
        self._log = log
        self._appender = appender
        self._clock = clock
        self.timeouts = timeouts
        self._cache: Cache[Game] = Cache(cached_games)
        self.replicate = log.replicate
        self.cached = self._cache.get
        # The heads that this process is writing now. Their wake-ups can arrive before Redis's reply.
        self.appending: list[str] = []
        # Told of each append, and given None for one whose outcome is unknown.
        self.on_append: Callable[[str, Game | None], None] = lambda game_id, game: None
        # Is shown the state that a deal would give, before it is stored. It may unseat a player instead.
        self.before_deal: Callable[[State], None] = lambda state: None

    def find(self, game_id: str) -> Game | None:
        """The game as the log has it now. The cache may be behind, so this always asks Redis."""
        game = self._caught_up(game_id)
        if game is None and (stored := self._log.load(game_id, to_show=True)):
            game = self.folded(stored)
        if game is None:
            self._cache.drop(game_id)
        else:
            # The clock may have been set back during a restart, or the game restored from elsewhere.
            self._clock.catch_up(game.state.at_ms)
            self._cache.put(game_id, game)
        return game

    def folded(self, stored: StoredGame) -> Game:
        known = self._cache.get(stored.game_id)
        if known and known.receipt["hash"] == stored.receipt["hash"]:
            return known._replace(voided=is_voided(stored.annex))
        return game_from(stored)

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
                return self.timeouts.apply(self, game) or self.get(game_id)
        return game

    def entries_after(self, game: Game, seq: int) -> list[Entry]:
        missing = game.state.version - seq
        if missing <= len(game.tail):
            return game.tail[-missing:] if missing > 0 else []
        return self._log.up_to(game.state.id, seq + 1, head_of(game.receipt))

    def create(self, draft: Draft) -> Game:
        """If a game has this id already, gives that one."""
        if game := self.append(None, draft):
            return game
        self.replicate(draft.state.id)
        return self.get(draft.state.id)

    def run(self, game_id: str, intent: Intent, received_ms: int) -> Game:
        outcome = self.attempt(game_id, intent, received_ms)
        if outcome.refusal:
            raise outcome.refusal
        return outcome.game

    def attempt(self, game_id: str, intent: Intent, received_ms: int) -> Outcome:
        """The request keeps its time of arrival through every retry."""

        def decision(game: Game) -> Append[Outcome] | NoAppend[Outcome] | None:
            state, deadline_ms = game.state, game.state.deadline_ms
            try:
                command = intent(state)
                if isinstance(command, do.Act) and command.answer.signed:
                    self._check_signature(game, command.answer.signed, command.answer)
                elif isinstance(command, do.Concede) and command.signed:
                    self._check_signature(game, command.signed, None)
                at_ms = received_ms
                if command and deadline_ms is not None and received_ms > deadline_ms:
                    if received_ms >= self.timeouts.held_until_ms(state):
                        self.timeouts.apply(self, game)
                        return None
                    at_ms = deadline_ms
                draft = command and decide(state, command, at_ms, self._clock.now_ms())
            except Refusal as refusal:
                return NoAppend(Outcome(game, refusal))
            return self._append_of(game, draft) if draft and draft.events else NoAppend(Outcome(game))

        outcome = self._appender.run(lambda: self.get(game_id), decision, self._cache.get(game_id))
        if not outcome.appended and not outcome.refusal:
            self.replicate(game_id)
        return outcome

    def append(self, game: Game | None, draft: Draft, not_before_ms: int = 0) -> Game | None:
        """One attempt. None if the game has moved on, or Redis's clock has not reached `not_before_ms`."""
        outcome = self._appender.write(self._append_of(game, draft, not_before_ms))
        return outcome and outcome.game

    def _check_signature(self, game: Game, signed: Signed, answer: Answer | None) -> None:
        """Checks it against the very history that the move is decided on, which a failover can change."""
        if signed.seq > game.state.version:
            raise invalid("/signed", f"It names event {signed.seq}, and the game has {game.state.version}.")
        if signed.seq < oldest_signable(answer):
            raise invalid("/signed", f"It names event {signed.seq}, which is older than the prompt.")
        head = self.entries_after(game, signed.seq - 1)[0]["hash"]
        if not signs_move(signed, game.state.id, head, answer):
            raise invalid("/signed", f"It is not that key's signature on this move after event {signed.seq}.")

    def _append_of(self, game: Game | None, draft: Draft, not_before_ms: int = 0) -> Append[Outcome]:
        state, head = draft.state, head_of(game.receipt) if game else EMPTY

        def store(entries: list[Entry], receipt: Receipt) -> Outcome | None:
            if state.started_ms is not None and (game is None or game.state.started_ms is None):
                self.before_deal(state)
            due, payload = self.timeouts.due(state), pack_payload(payload_of(state))
            earliest_ms = not_before_ms and not_before_ms - self._clock.lead_ms()
            self.appending.append(receipt["hash"])
            try:
                result = self._log.append(head, entries, receipt, due, payload, earliest_ms)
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
            return Outcome(appended, appended=True)

        return Append(ReceiptKind.GAME, state.id, head, draft.events, store)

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


def folded_or_damaged(stored: StoredGame) -> Game:
    """For work on every game, which must name one that trips a bug in the reducer, and go on."""
    try:
        return game_from(stored)
    except (Damaged, FromLaterRelease):
        raise
    except Exception as error:
        reason = f"this release cannot replay it ({type(error).__name__}), which is a bug to report"
        raise Damaged(stored.game_id, reason) from error


def _folded(game_id: str, entries: list[Entry], state: State | None) -> State:
    """The entries bear our signature, so any other failure is a bug in the reducer, and not damage."""
    try:
        return fold(game_id, entries, state)
    except TooNew:
        raise FromLaterRelease(game_id) from None
    except Undecodable:
        raise Damaged(game_id, "one of its events is malformed") from None


def _tail(before: Game | None, entries: list[Entry]) -> list[Entry]:
    """Reaches back to the prompt that was open, since the reply to an action starts there."""
    if before is None:
        return entries
    since_prompt = before.state.version - before.state.prompt.id if before.state.prompt else 0
    return (before.tail + entries)[
        -min(max(len(entries) + since_prompt + 1, _TAIL_EVENTS), _MAX_TAIL_EVENTS) :
    ]
