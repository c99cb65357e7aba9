"""A small store with one of everything, made through the use cases, and every read of it over HTTP."""

import json
import os
import random

from ninelives.events.actions import Action, ActionType, Answer
from ninelives.events.annex import Outcome
from ninelives.events.store import keys
from ninelives.events.terms import Options
from ninelives.service.accounts.accounts import Role
from ninelives.service.idempotency import Reservation
from ninelives.service.ids import new_id
from ninelives.service.refusals import Refusal
from ninelives.service.rules.bot import choose
from ninelives.service.rules.commands import Create
from ninelives.service.settings import read_settings
from ninelives.service.webhooks.webhooks import Webhook
from ninelives.service.wiring import Services
from tests.support.client import Client
from tests.support.http_games import UNHURRIED
from tests.support.processes import SIGNING_KEY, variables

REASON, NOTE = 'I Noped "in time"\n猫 \u2028 🙀', "So you did."
# An annex receipt is signed when it is asked for, and a record lists the public keys of that day.
_OF_THE_MOMENT = ("server_time_ms", "last_used_ms", "annex_receipt", "public_keys")
OVER = ("played", "disputed", "cancelled")


def context(stack, url, **settings):
    wired = Services(
        read_settings({"REDIS_URL": url, **variables(**{"signing_key": SIGNING_KEY} | settings)})
    )
    stack.callback(wired.store.topology.close)
    wired.check_in()
    return wired


def unkeyed(wired):
    return Reservation(wired.reservations, None)


def sign_up(wired, count):
    return [wired.players.sign_up(f"Player {seat}")[0] for seat in range(count)]


def lobby(wired, seated, **options):
    terms = Create((), options=Options(**UNHURRIED | options))
    state = wired.lobbies.create(seated[0], terms, unkeyed(wired)).state
    for guest in seated[1:]:
        wired.lobbies.join(guest, state.id, state.invite_code, wired.clock.now_ms())
    return state.id


def started(wired, seated, **options):
    game_id = lobby(wired, seated, **options)
    wired.lobbies.start(seated[0], game_id, 0, wired.clock.now_ms())
    return game_id


def conceded(wired, seated):
    game_id = started(wired, seated)
    for loser in seated[1:]:
        wired.playing.concede(loser, game_id, wired.clock.now_ms())
    return game_id


def play_out(wired, game_id):
    while not (game := wired.games.get(game_id)).state.over:
        player = wired.accounts.get(game.state.players[game.state.prompt.waiting_for[0]].id)
        view = wired.updates.update_for(player, game, game.state.version)["view"]
        action = choose(view, random.randrange) or Action(ActionType.ALLOW, game.state.prompt.id)
        wired.playing.act(player, game_id, Answer(action), wired.clock.now_ms())
    return game_id


def dispute(wired, player, game_id):
    return wired.disputes.open_dispute(player, game_id, 2, REASON, unkeyed(wired))["id"]


def in_redis(wired, game_id):
    return bool(wired.store.call("EXISTS", keys.game(game_id), keys.annex(game_id), keys.texts(game_id)))


def all_games(wired):
    """Every game, whole, wherever it is kept."""
    return {each: wired.log.load(each).to_json() for each in wired.log.game_ids(wired.meta.partitions)}


def all_accounts(wired):
    accounts = map(wired.accounts.fresh, wired.accounts.ids())
    return {
        each.id: each._replace(tokens={one._replace(last_used_ms=None) for one in each.tokens})
        for each in accounts
    }


def populate(wired):
    """Gives the tokens and ids by name, as plain JSON."""
    made = {name: wired.players.sign_up(name) for name in ("Ann", "Bo 🐈", "Erased")}
    made |= {role.value: wired.players.create_key(role, role.value) for role in (Role.OPERATOR, Role.APP)}
    made["auditor"] = wired.players.create_key(Role.AUDITOR, "Audit desk", live=True)
    made["revoked"] = wired.players.create_key(Role.AUDITOR, None)
    ann, bo, erased, operator, app, auditor, revoked = (account for account, _ in made.values())
    wired.players.revoke_key(revoked)
    user, _ = wired.players.create_for_app(app, "user 1042", "App user", unkeyed(wired))
    made["user"] = user, wired.players.issue_token(user, "Tablet", "", unkeyed(wired))[1]
    # Its app has no games, so nothing is ever sent to it.
    webhook = Webhook(new_id(os.urandom), "http://127.0.0.1:9/hook", ["game.over"], "whsec_c2VjcmV0", 1)
    wired.webhooks.add(app.app_id, webhook)

    games = {
        "played": play_out(wired, started(wired, [ann, bo])),
        "disputed": started(wired, [ann, bo, erased]),
        "cancelled": started(wired, [ann, bo]),
        "running": started(wired, [ann, bo]),
        "lobby": lobby(wired, [ann]),
    }
    wired.playing.cancel(operator, games["cancelled"], wired.clock.now_ms())
    for game_id in (games["disputed"], games["running"]):
        try:
            wired.playing.act(bo, game_id, Answer(Action(ActionType.DRAW, 1)), wired.clock.now_ms())
        except Refusal:
            dispute(wired, bo, game_id)
    play_out(wired, games["disputed"])
    wired.disputes.rule(
        auditor, games["disputed"], dispute(wired, ann, games["disputed"]), Outcome.UPHELD, NOTE, True
    )
    wired.erasure.erase(erased)
    wired.projector.catch_up()
    return {
        "games": games,
        "ids": {name: account.id for name, (account, _) in made.items()},
        "tokens": {name: token for name, (_, token) in made.items()},
        "invite_code": wired.games.get(games["lobby"]).state.invite_code,
    }


def every_read(url, world):
    """What each caller is told, less what depends on the time of asking."""
    callers = {name: Client(url, token, checked=False) for name, token in world["tokens"].items()}
    told = {}

    def read(name, path, status=200):
        response = callers[name].send("GET", path)
        assert response.status_code == status, (name, path, response.text)
        match response.headers["Content-Type"]:
            case "application/json":
                told[name, path] = _timeless(response.json())
            case "application/x-ndjson":
                told[name, path] = _timeless([json.loads(line) for line in response.content.splitlines()])
            case _:
                told[name, path] = response.text if status == 200 else None
        return told[name, path]

    for name, game_id in world["games"].items():
        path = f"/v1/games/{game_id}"
        version = read("Ann", path)["version"]
        for part in ("/events", f"/events?after={version // 2}", "/annex", "/disputes"):
            read("Ann", path + part)
        for at in range(1, version, max(version // 8, 1)):
            read("Ann", f"{path}?at={at}")
        if name in OVER:
            for part in ("/record", "/verdict", "/annex", "?seat=1", "?reveal=all&at=5", "/stream?after=3"):
                read("auditor", path + part)
            told["auditor", f"{path}/stream?after=3"] = told["auditor", f"{path}/stream?after=3"].count(
                '"hash"'
            )
            for each in read("auditor", f"{path}/disputes")["items"]:
                read("auditor", f"{path}/disputes/{each['id']}")
    ann = f"/v1/players/{world['ids']['Ann']}"
    for path in (
        "/v1/me",
        "/v1/me/tokens",
        "/v1/me/games",
        "/v1/standings",
        f"{ann}/history",
        f"{ann}/statistics",
    ):
        read("Ann", path)
    for path in (
        "/v1/games",
        "/v1/records?status=finished,cancelled",
        "/v1/disputes",
        "/v1/disputes?status=ruled",
    ):
        read("operator", path)
    read("user", "/v1/me")
    read("app", "/v1/app/webhooks")
    read("app", f"/v1/app/players/{world['ids']['user']}/tokens")
    read("revoked", "/v1/games", 401)
    read("Erased", "/v1/me", 401)
    return told


def _timeless(value):
    if isinstance(value, dict):
        return {name: _timeless(each) for name, each in value.items() if name not in _OF_THE_MOMENT}
    return list(map(_timeless, value)) if isinstance(value, list) else value
