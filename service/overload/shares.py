"""Each caller's share of a web process. It is found with no round trip, so that it counts before a queue."""

import hashlib
import math
import time
from typing import NamedTuple

from ninelives.service.cache import Cache


class Size(NamedTuple):
    # Requests that may wait or run at once. Further ones are refused.
    max_open: int
    # The load, in seconds, past which requests go to the slow lane.
    max_load_s: float


PLAYER = Size(128, 0.5)
# An app's key, a staff key, or an address, for its requests with no token.
CROWD = Size(512, 4)
# A class opens the browser's table together, and a browser does not ask twice for a file.
FILES = Size(4_096, 4)
# It may turn out to be an app's.
_UNVERIFIED = Size(CROWD.max_open, PLAYER.max_load_s)

# A load fades over this time, so one request that is always open makes a load of 2 s.
_MEMORY_S = 2
_OPEN_REQUEST_S = 0.05
_WRONG_TOKEN_S = 0.05
_SHARES_KEPT = 100_000

# Answers that hold back a timeout. Any more are ordinary requests.
MAX_ANSWERS, MAX_ANSWERS_A_GAME = 128, 2
# Past either of these, a caller's answers take the slow lane, though they still hold back the timeout.
_QUICK_ANSWERS, _FUTILE_ANSWERS = 4, 4


class FadingSum:
    __slots__ = ("_at_s", "_total")

    def __init__(self) -> None:
        self._total = self._at_s = 0.0

    def at(self, now_s: float) -> float:
        return self._total * math.exp(min(self._at_s - now_s, 0) / _MEMORY_S)

    def add(self, amount: float, now_s: float) -> None:
        self._total, self._at_s = max(self.at(now_s) + amount, 0), now_s


class Share:
    """What one caller is asking of this process, and has lately asked."""

    __slots__ = ("account_id", "answering", "futile_answers", "open", "rejected", "size", "spent_s")

    def __init__(self, size: Size, account_id: str | None = None) -> None:
        self.size = size
        self.account_id = account_id
        # Its requests that wait or run, apart from the answers, of which it lists the games.
        self.open = 0
        self.answering: list[str] = []
        # The time that its requests spent waiting and running. Waiting counts, since that is what tells a
        # caller who never pauses from one who has asked for as much in a moment.
        self.spent_s = FadingSum()
        # In a row, that changed nothing in their game.
        self.futile_answers = 0
        self.rejected = False

    def usage(self, now_s: float) -> float:
        """Gives its load as a fraction of what it may have."""
        return (self.spent_s.at(now_s) + self.open * _OPEN_REQUEST_S) / self.size.max_load_s

    def may_hold_timeout(self, game_id: str, seated: bool | None) -> bool:
        """Whether one more answer may hold back its game's timeout. `seated` is None if that is not known."""
        if seated is None:
            seated = self.futile_answers < _FUTILE_ANSWERS
        answering = self.answering
        return seated and len(answering) < MAX_ANSWERS and answering.count(game_id) < MAX_ANSWERS_A_GAME

    def answers_first(self) -> bool:
        return len(self.answering) < _QUICK_ANSWERS and self.futile_answers < _FUTILE_ANSWERS

    def note_answer(self, moved: bool) -> None:
        self.futile_answers = 0 if moved else self.futile_answers + 1


class Shares:
    """All of an account's tokens draw on one share, from the first time that each is verified."""

    def __init__(self) -> None:
        self._named: Cache[Share] = Cache(_SHARES_KEPT)
        self._by_token: Cache[Share] = Cache(_SHARES_KEPT)

    def named(self, name: str, size: Size, account_id: str | None = None) -> Share:
        if (share := self._named.get(name)) is None:
            self._named.put(name, share := Share(size, account_id))
        return share

    def known(self, token: str) -> Share | None:
        return self._by_token.get(_digest(token))

    def unverified(self, token: str, address: str) -> Share:
        """Gives a new token a share of its own, unless its address has been making tokens up."""
        forgers = self._forgers_at(address)
        if forgers.usage(time.monotonic()) > 1:
            return forgers
        self._by_token.put(_digest(token), share := Share(_UNVERIFIED))
        return share

    def accept(self, token: str, account_id: str, size: Size) -> None:
        self._by_token.put(_digest(token), self.named(account_id, size, account_id))

    def reject(self, token: str, address: str) -> None:
        """Counts a wrong token against its address once, so that one stale client harms no neighbour."""
        if (share := self.known(token)) and share.account_id:
            self._by_token.drop(_digest(token))
        elif share and not share.rejected:
            share.rejected = True
            self._forgers_at(address).spent_s.add(_WRONG_TOKEN_S, time.monotonic())

    def _forgers_at(self, address: str) -> Share:
        return self.named(f"wrong tokens {address}", CROWD)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
