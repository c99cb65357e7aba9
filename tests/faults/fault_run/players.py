"""Tables of players who go on playing over HTTP, whatever happens to the service."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import httpx

from ninelives.events.actions import Action
from tests.faults.ledger import ACKNOWLEDGED, UNKNOWN, Ledger
from tests.support.client import HTTP, random_action, sent_events
from tests.support.devices import Device

OPTIONS = {"nope_ms": 600, "turn_ms": 2_000, "choice_ms": 1_500}
# The shortest clocks that strangers may be given.
PUBLIC_OPTIONS = {"nope_ms": 2_000, "turn_ms": 10_000, "choice_ms": 5_000}
# Shorter than the longest pause, so that some requests are given up and then take effect.
PATIENCE_S = 2.5
POLL_MS = 1_500
STUCK_AFTER_S = 120
# One more than a table of theirs seats, so that someone is often left waiting for bots.
STRANGERS = 4


class Player:
    def __init__(self, client, urls, rng, counts, last_game):
        self.id, self._urls, self._rng, self._counts = client.id, urls, rng, counts
        self._last_game, self._device = last_game, Device()
        self.quick_matches = 0
        self._headers = {"Authorization": f"Bearer {client.token}"}

    def send(self, method, path, body=None, note=lambda outcome: None, key=None, **params):
        """Again and again, to either web process, until there is a definite reply."""
        headers = self._headers | ({"Idempotency-Key": key} if key else {})
        until_s = time.monotonic() + STUCK_AFTER_S
        while time.monotonic() < until_s:
            url = self._rng.choice(self._urls) + path
            try:
                reply = HTTP.request(
                    method, url, json=body, params=params, headers=headers, timeout=PATIENCE_S
                )
            except httpx.TransportError:
                self._counts["requests with no reply"] += 1
            else:
                if not self._is_unavailable(reply):
                    self._counts["replays"] += "Idempotent-Replayed" in reply.headers
                    note(ACKNOWLEDGED if reply.is_success else reply.json()["code"])
                    return reply
            note(UNKNOWN)
            time.sleep(self._rng.uniform(0.02, 0.2))
        raise AssertionError(f"stuck: no reply to {method} {path} in {STUCK_AFTER_S} s")

    def do(self, ledger, deed, path, body=None, key=None):
        note = (lambda outcome: ledger.note(deed, outcome)) if deed else lambda outcome: None
        reply = self.send("POST", path, body, note, key)
        assert reply.is_success, reply.text
        ledger.saw(reply.json(), 0)
        return reply.json()["view"]

    def play(self, path, ledger, streams):
        cursor, answered, news_s = 0, None, time.monotonic()
        while True:
            for update in self._stream(path, cursor) if streams else self._poll(path, cursor):
                ledger.saw(update, cursor)
                view, cursor = update["view"], update["view"]["version"]
                news_s = time.monotonic() if update["events"] else news_s
                # At a quick match, someone who was cut off for long enough has lost their seat.
                if view["status"] not in ("lobby", "playing") or not view["you"]:
                    return
                if view["prompt"] and view["you"]["actions"] and answered != (clock := _clock_of(view)):
                    answered = clock
                    self._answer(path, ledger, view, update["receipt"])
            assert time.monotonic() < news_s + STUCK_AFTER_S, f"stuck: {path} stays at event {cursor}"

    def play_strangers(self, ledgers):
        """One quick match, which may end in a requeue."""
        self.quick_matches += 1
        body = {"max_players": STRANGERS - 1, "options": PUBLIC_OPTIONS, "bots_after_ms": 3_000}
        reply = self.send("POST", "/v1/quick-match", body, key=self._rng.randbytes(8).hex())
        assert reply.is_success, reply.text
        game_id = reply.json()["view"]["id"]
        (ledger := ledgers.setdefault(game_id, Ledger())).saw(reply.json(), 0)
        self.play(f"/v1/games/{game_id}", ledger, streams=self._rng.random() < 0.5)

    def _answer(self, path, ledger, view, receipt):
        luck, body = self._rng.random(), random_action(view, self._rng)
        if luck < 0.04:
            return
        # Once the faults are over, playing to the end would show little more.
        if luck < (0.3 if self._last_game.is_set() else 0.05):
            self.send(
                "POST", f"{path}/concede", note=lambda outcome: ledger.note(("concede", self.id), outcome)
            )
            return
        time.sleep(self._rng.uniform(0, 0.15))
        deed = (
            "answer",
            self.id,
            Action(**body | ({"cards": tuple(body["cards"])} if "cards" in body else {})),
        )
        if self._rng.random() < 0.5:
            body = self._device.sign(receipt, {name: value for name, value in body.items() if value != []})
        for _ in range(1 + (luck > 0.9)):
            reply = self.send("POST", f"{path}/actions", body, lambda outcome: ledger.note(deed, outcome))
            # A player who is behind on a stream may answer after having conceded, which is illegal.
            assert reply.is_success or reply.json()["code"] in (
                "too_late",
                "stale_prompt",
                "illegal_action",
            ), reply.text
            if update := reply.json() if reply.is_success else reply.json()["update"]:
                ledger.saw(update, body["prompt"])

    def _poll(self, path, cursor):
        reply = self.send("GET", f"{path}/events", after=cursor, wait_ms=POLL_MS)
        assert reply.is_success, reply.text
        yield reply.json()

    def _stream(self, path, cursor):
        url, headers = f"{self._rng.choice(self._urls)}{path}/stream", {"Last-Event-ID": str(cursor)}
        with (
            suppress(httpx.TransportError),
            HTTP.stream("GET", url, headers=self._headers | headers, timeout=PATIENCE_S) as reply,
        ):
            if reply.status_code == 200:
                self._counts["streams opened"] += 1
                for event in sent_events(reply):
                    assert event.get("event") != "problem", event
                    if "data" in event:
                        yield event["data"]
            else:
                assert reply.read() and self._is_unavailable(reply), reply.text
        time.sleep(0.1)

    def _is_unavailable(self, reply):
        if reply.status_code < 500:
            return False
        assert reply.json()["code"] == "unavailable" and "Retry-After" in reply.headers, reply.text
        self._counts["503 replies"] += 1
        return True


class Tables:
    """Each table of friends, and each stranger, plays one game after another until told to finish."""

    def __init__(self, service, count, seed):
        self.ledgers, self.counts = {}, Counter()
        self._last_game = threading.Event()
        self._failures = []
        urls = [web.url for web in service.webs]

        def sign_up(group, size):
            return [
                Player(client, urls, random.Random(f"{seed} {group} {seat}"), self.counts, self._last_game)
                for seat, client in enumerate(service.players(size))
            ]

        self.strangers = sign_up("strangers", STRANGERS)
        games = [partial(each.play_strangers, self.ledgers) for each in self.strangers]
        for table in range(count):
            games.append(partial(self._play, sign_up(table, 2 + table % 3), random.Random(f"{seed} {table}")))
        self._threads = [threading.Thread(target=self._run, args=(each,), daemon=True) for each in games]
        for thread in self._threads:
            thread.start()

    def finish(self):
        self._last_game.set()

    def playing(self):
        """Raises what any player has found wrong."""
        playing = any(thread.is_alive() for thread in self._threads)
        if self._failures:
            raise self._failures[0]
        return playing

    def _run(self, play_one):
        try:
            while not self._last_game.is_set():
                play_one()
        except Exception as error:
            self._failures.append(error)

    def _play(self, players, rng):
        ledger, host, bots = Ledger(), players[0], rng.randint(0, 1)
        options = OPTIONS | {"early_close": rng.random() < 0.8}
        view = host.do(ledger, None, "/v1/games", {"options": options}, key=rng.randbytes(8).hex())
        path, self.ledgers[view["id"]] = f"/v1/games/{view['id']}", ledger
        for guest in players[1:]:
            guest.do(ledger, ("join", guest.id), f"{path}/join", {"invite_code": view["invite_code"]})
        if bots:
            host.do(ledger, None, f"{path}/bots", key=rng.randbytes(8).hex())
        view = host.do(ledger, ("start",), f"{path}/start")
        assert len(view["players"]) == len(players) + bots, "one Idempotency-Key made two bots"
        with ThreadPoolExecutor(len(players)) as seats:
            for seat in [seats.submit(each.play, path, ledger, rng.random() < 0.5) for each in players]:
                seat.result()


def _clock_of(view):
    """An extension gives a player who let the prompt pass another chance."""
    return view["prompt"]["id"], view["prompt"]["deadline_ms"]
