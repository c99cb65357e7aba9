"""Keeps a timeout from overtaking an answer that came in time, by asking the web processes first.

One question covers every game that is due. It and its replies go by pub/sub, so nothing waits for a disk.
"""

import secrets
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import orjson

from ninelives.events.store.client import Store
from ninelives.events.store.clock import Clock
from ninelives.events.store.stored_game import MISSHAPEN
from ninelives.events.store.wakeups import Wakeups
from ninelives.service.heartbeats import WEB_PROCESSES, alive_command
from ninelives.service.overload.admission import Admission

_QUESTIONS = f"{WEB_PROCESSES}:questions"
# A question is repeated, since pub/sub can drop it, and a process can die without answering.
_FIRST_REPEAT_S, _LONGEST_REPEAT_S = 0.02, 0.2


@dataclass
class _Question:
    # By process, the games that it holds back.
    replies: dict[bytes, list[str]] = field(default_factory=dict)
    news: threading.Event = field(default_factory=threading.Event)

    def wait_for(self, alive: set[bytes], needed: int, until_s: float) -> bool:
        while len(alive.intersection(tuple(self.replies))) < needed:
            if not self.news.wait(max(until_s - time.monotonic(), 0)):
                return False
            self.news.clear()
        return True


class PendingAnswers:
    """The side that asks: a worker, or a request that finds a timeout overdue."""

    def __init__(self, store: Store, clock: Clock, wakeups: Wakeups) -> None:
        self._store = store
        self._clock = clock
        self._wakeups = wakeups
        self._channel = f"{WEB_PROCESSES}:replies:{secrets.token_hex(6)}"
        self._open: dict[str, _Question] = {}

    def drained(self, deadlines_ms: dict[str, int], patience_s: float) -> set[str]:
        """Gives the games for which no web process still has an answer that arrived by the deadline."""
        question_id, until_s, repeat_s = secrets.token_hex(6), time.monotonic() + patience_s, _FIRST_REPEAT_S
        question = self._open[question_id] = _Question()
        message = orjson.dumps([self._channel, question_id, deadlines_ms])
        try:
            while True:
                alive, listeners = self._ask(message)
                # One that no longer listens has died, and what it had not read went with it.
                needed = min(len(alive), listeners)
                if question.wait_for(alive, needed, min(time.monotonic() + repeat_s, until_s)):
                    return set(deadlines_ms).difference(*tuple(question.replies.values()))
                # The first time, and after a failover, this is why no reply was heard.
                self._wakeups.subscribe(self._channel, self._heard)
                if time.monotonic() >= until_s:
                    return set()
                repeat_s = min(2 * repeat_s, _LONGEST_REPEAT_S)
        finally:
            del self._open[question_id]

    def _ask(self, message: bytes) -> tuple[set[bytes], int]:
        commands = [alive_command(self._clock.now_ms()), ("SPUBLISH", _QUESTIONS, message)]
        alive, listeners = self._store.batch(commands, partial=True)
        return set(alive or ()), listeners or 0

    def _heard(self, _: str, message: bytes | None) -> None:
        with suppress(*MISSHAPEN):
            question_id, process_id, held = orjson.loads(message or b"")
            if question := self._open.get(question_id):
                question.replies[process_id.encode()] = held
                question.news.set()


class PendingAnswersReporter:
    """The side that replies, in a web process."""

    def __init__(
        self,
        store: Store,
        clock: Clock,
        admission: Admission,
        wakeups: Wakeups,
        process_id: str,
        read_what_has_arrived: Callable[[], None],
    ) -> None:
        self._store = store
        self._clock = clock
        self._admission = admission
        self._process_id = process_id
        self._read_what_has_arrived = read_what_has_arrived
        self._questions: deque[tuple[str, str, dict[str, int]]] = deque(maxlen=1_000)
        self._asked = threading.Event()
        wakeups.subscribe(_QUESTIONS, self._heard)

    def reply_when_asked(self) -> None:
        self._asked.wait()
        self._asked.clear()
        questions = [self._questions.popleft() for _ in range(len(self._questions))]
        read_up_to_ms = self._clock.now_ms()
        self._read_what_has_arrived()
        replies = []
        for channel, question_id, deadlines_ms in questions:
            held = self._admission.held_games(deadlines_ms)
            # By this process's clock, an answer could still come in time.
            held.update(game_id for game_id, at_ms in deadlines_ms.items() if at_ms >= read_up_to_ms)
            replies.append(("SPUBLISH", channel, orjson.dumps([question_id, self._process_id, list(held)])))
        self._store.batch(replies, partial=True)

    def _heard(self, _: str, message: bytes | None) -> None:
        with suppress(*MISSHAPEN):
            channel, question_id, deadlines_ms = orjson.loads(message or b"")
            self._questions.append((channel, question_id, deadlines_ms))
            self._asked.set()
