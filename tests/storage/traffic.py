"""Play that goes on while a test breaks the store, and checks on what a failover must keep going."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from ninelives.events.store import keys
from ninelives.events.store.errors import Unavailable
from ninelives.service.audit.verifier import verify
from tests.storage.servers import FAILOVER_S
from tests.support.client import random_action
from tests.support.waiting import wait_until


def patiently(client, method, path, body=None, **params):
    """Sends it again after each 503, as a client should."""

    def answered():
        response = client.send(method, path, body, **params)
        return response.status_code != 503 and [response]

    [response] = wait_until(answered, f"an answer to {path}", FAILOVER_S)
    assert response.is_success, response.text
    return response.json()


def eventually(condition, what):
    def met():
        with suppress(Unavailable):
            return condition()

    return wait_until(met, what, FAILOVER_S)


@contextmanager
def playing(matches):
    """Plays slowly during the block, then a few moves more, and concedes. Gives the receipts."""
    receipts, hurry = [], threading.Event()

    def play(match):
        view = patiently(match.players[0], "GET", match.path)
        moves_after = 0
        while view["status"] == "playing" and moves_after < 5:
            player = match.players[random.choice(view["prompt"]["waiting_for"])]
            action = random_action(patiently(player, "GET", match.path))
            update = patiently(player, "POST", f"{match.path}/actions", action)
            receipts.append(update["receipt"])
            view = update["view"]
            moves_after += hurry.wait(0.5)
        if view["status"] == "playing":
            receipts.append(patiently(match.players[0], "POST", f"{match.path}/concede")["receipt"])

    with ThreadPoolExecutor(len(matches)) as pool:
        games = [pool.submit(play, match) for match in matches]
        try:
            wait_until(lambda: len(receipts) >= len(matches), "the first moves")
            yield receipts
        finally:
            hurry.set()
        for game in games:
            game.result()


def assert_all_kept(wired, receipts):
    records = {each: wired.log.load(each).record for each in {receipt["game_id"] for receipt in receipts}}
    for receipt in receipts:
        assert records[receipt["game_id"]]["events"][receipt["seq"] - 1]["hash"] == receipt["hash"]
    for record in records.values():
        assert verify(record, wired.keyring.public_keys()).sound


def wait_for_a_timeout(wired, game_id):
    """It looks in the store, since a read over HTTP would apply the timeout without a worker."""
    eventually(
        lambda: any(each["data"].get("by") == "deadline" for each in wired.log.load(game_id).events),
        "a worker to apply a timeout",
    )


def wait_for_listener(server, game_id):
    wait_until(
        lambda: server.ask("PUBSUB", "SHARDNUMSUB", keys.game(game_id))[1], "the stream's subscription"
    )


def follow_to(stream, version):
    """The seqs that a stream gives until it has reached `version`."""
    seqs = []
    for event in stream:
        assert event.get("event") != "problem", event
        if event.get("event") == "update":
            seqs += [each["seq"] for each in event["data"]["events"]]
            if event["data"]["view"]["version"] >= version:
                break
    return seqs


def problem_on(stream):
    return next(each["data"]["code"] for each in stream if each.get("event") == "problem")
