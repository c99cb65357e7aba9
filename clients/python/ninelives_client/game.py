"""One game as it stands, and following it."""

import threading
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from ninelives_client.chain import check_chain, worth_keeping
from ninelives_client.connection import TIMEOUT_S, Problem, backoff_s
from ninelives_client.requeue import requeue_terms
from ninelives_client.seeding import Seeder
from ninelives_client.seeds import last_check, seeds_of
from ninelives_client.shapes import Action, Event, Json, Outcome, Receipt, Update, View, is_over, player_of

if TYPE_CHECKING:
    from ninelives_client.client import Client

Bot = Callable[[View], Action | None]

# An answer that has had no reply for this long is sent again, while its window may still be open.
_ANSWER_TIMEOUT_S = 1.5
# Short, because the end of a poll is the only sign that the line is alive.
_POLL_S = 5


def game_path(game_id: str) -> str:
    return f"/v1/games/{quote(game_id, safe='')}"


class Game:
    """Holds a game's `view` and `events`, and takes nothing that the server has not signed."""

    view: View
    events: list[Event]
    # The moves of the player's seat that this client did not make.
    foreign_moves: list[Event]
    # The open prompt's id and `since_ms`, and when it arrived here.
    _shown: tuple[int, int, float]

    def __init__(self, client: "Client", update: Update) -> None:
        self._client, self._lock = client, threading.RLock()
        self._was_seated = self._shut_out = False
        self._seeder = Seeder(self, client.seeds)
        self._begin(update["view"]["id"], update)

    @property
    def path(self) -> str:
        return game_path(self.id)

    @property
    def receipts(self) -> list[Receipt]:
        """For `ninelives verify --receipt`. There is more than one if the server has changed the history."""
        return self._client.receipts.get(self.id) or self._receipts

    @property
    def outcome(self) -> Outcome | None:
        """How it ended for the player. None until then, and for a spectator."""
        you, winner = self.view["you"], self.view["winner"]
        if self._shut_out or (self._was_seated and not you):
            return "unseated"
        if not you or not is_over(self.view):
            return None
        return "cancelled" if winner is None else "won" if winner == you["seat"] else "lost"

    @property
    def sealed_deal(self) -> bool:
        """Whether the deal waited for a seed that this client sealed, and showed only to the frozen table."""
        sealed = seeds_of(self.events, player_of(self.view) or "").sealed
        check, is_dealt = last_check(self.events), any(e["type"] == "game_started" for e in self.events)
        return bool(is_dealt and sealed and check and self._client.seeds.shown_to(sealed) == check)

    def play(self, bot: Bot, stop: threading.Event | None = None) -> Outcome | None:
        """Follows the game, and asks `bot` once about each prompt that the player may answer."""
        asked = None
        for view in self.follow(stop):
            if not (view["you"] and view["you"]["actions"]) or asked is self._shown:
                continue
            asked = self._shown
            if not (action := bot(view)):
                continue
            try:
                self.act(action)
            except Problem as problem:
                # A signature is refused if the history has changed, which the next poll will say.
                pointers = [each["pointer"] for each in problem.body.get("errors", ())]
                if problem.transient or pointers == ["/signed"]:
                    asked = None
                # After a 409 the game has moved on, or is paused and will ask again.
                elif problem.status != 409:
                    raise
        return self.outcome

    def follow(self, stop: threading.Event | None = None) -> Iterator[View]:
        """Gives each new view, until the game is over, the seat is lost or `stop` is set.

        Meanwhile it seeds the shuffle, answers ready checks and asks quick match again if told to.
        It goes on trying a server that is away.
        """
        stop, given, wait_s, retries = stop or threading.Event(), self.view, 0, 0
        while not stop.is_set():
            try:
                if self.view is given:
                    self.refresh(wait_s)
                self._seeder.step()
                if terms := requeue_terms(self.view, self.events):
                    update = self._client.requeue(self.id, terms)
                    self._begin(update["view"]["id"], update)
                    continue
            except Problem as problem:
                # A private table is not found by someone who has lost their seat at it.
                if problem.status == 404 and self._was_seated and self.view["status"] == "lobby":
                    self._shut_out = True
                    return
                if not problem.transient and problem.code != "internal_error":
                    raise
                stop.wait(backoff_s(retries, problem.retry_after_s))
                given, wait_s, retries = self.view, 0, retries + 1
                continue
            given, wait_s, retries = self.view, _POLL_S, 0
            yield given
            if is_over(given) or self.outcome == "unseated":
                return

    def act(self, action: Action) -> None:
        """Answers a prompt, with `think_ms` and a signature where the rules take them."""
        body = {name: value for name, value in action.items() if value not in (None, [], ())}
        prompt_id, _, shown_s = self._shown
        if self.view["rules_version"] > 1 and prompt_id == action["prompt"]:
            body.setdefault("think_ms", int((time.monotonic() - shown_s) * 1_000))
        self._send("actions", self._signed(body), _ANSWER_TIMEOUT_S)

    def post(self, route: str, **body: Any) -> None:
        """Posts to a route of the game, such as `bots`, `start`, `concede` or `leave`."""
        if route == "concede":
            body = {"signed": self._signed({"type": "concede"}).get("signed")}
        self._send(route, body)

    def proof(self, statement: str = "") -> Json:
        """Gives the proof of a game that is over, to save as JSON for `ninelives verify`.

        It has the receipts kept here, and this client's signature on the game's end and on `statement`.
        """
        bundle: Json = self._client.get(f"{self.path}/bundle")
        if not is_over(self.view):
            self.refresh()
        claims = self._client.moves.claims(self.view, self.events[-1], statement)
        return bundle | {"receipts": [*bundle["receipts"], *self.receipts], "key_claims": claims}

    def take(self, update: Update) -> None:
        """Checks an Update, and takes what is new in it. Updates may come in any order."""
        with self._lock:
            self._take(self.id, self.events, update)

    def _begin(self, game_id: str, update: Update) -> None:
        """Starts afresh, at another table or in a changed history."""
        with self._lock:
            if not update["events"] or update["events"][0]["seq"] != 1:
                raise Problem("bad_chain", "The server did not send the game from its start.")
            self._take(game_id, [], update)

    def _take(self, game_id: str, held: list[Event], update: Update) -> None:
        client, events, view, receipt = self._client, update["events"], update["view"], update["receipt"]
        marks = [(each["seq"], each["hash"]) for each in events] + [(receipt["seq"], receipt["hash"])]
        if any(0 < seq <= len(held) and held[seq - 1]["hash"] != digest for seq, digest in marks):
            raise Problem("history_changed", "The server has changed the history.", 409)
        # It is old, or leaves a gap that a poll will fill.
        if (
            view["version"] < len(held)
            or (events[0]["seq"] if events else view["version"] + 1) > len(held) + 1
        ):
            return
        fresh = [event for event in events if event["seq"] > len(held)]
        if not receipt["seq"] == view["version"] == len(held) + len(fresh):
            raise Problem("bad_chain", f"The update to version {view['version']} lacks events.")
        check_chain(game_id, held[-1]["hash"] if held else None, fresh, receipt, client.signing_key)
        self.id, self.events, self.view = game_id, held + fresh, view
        self._receipts = worth_keeping(client.receipts.get(game_id) or [], self.events, receipt)
        if fresh:
            client.receipts.set(game_id, self._receipts)
        self._was_seated, self._shut_out = self._was_seated or bool(view["you"]), False
        # A pause or an outage starts a prompt's clock again.
        start = (view["prompt"]["id"], view["prompt"]["since_ms"]) if view["prompt"] else (0, 0)
        if not held or start != self._shown[:2]:
            self._shown = (*start, time.monotonic())
        foreign = client.moves.foreign(view, fresh)
        self.foreign_moves = [*self.foreign_moves, *foreign] if held else foreign
        for event in foreign:
            client.on_foreign_move(event, self)

    def refresh(self, wait_s: int = 0) -> None:
        """Fetches what has happened, waiting that long for something to."""
        path, last = f"{self.path}/events", self.events[-1]
        query = {"after": last["seq"], "after_hash": last["hash"], "wait_ms": wait_s * 1_000}
        try:
            self.take(self._client.request("GET", path, query=query, timeout_s=wait_s + _POLL_S, retry_s=0))
        except Problem as problem:
            if problem.code != "history_changed":
                raise
            self._begin(self.id, self._client.get(path))

    def _signed(self, action: Json) -> Json:
        with self._lock:
            return self._client.moves.make(self.view, self.events[-1], action)

    def _send(self, route: str, body: Json, timeout_s: float = TIMEOUT_S) -> None:
        try:
            update = self._client.request("POST", f"{self.path}/{route}", body, timeout_s=timeout_s)
        except Problem as problem:
            if problem.body.get("update"):
                self.take(problem.body["update"])
            raise
        if update:
            self.take(update)
