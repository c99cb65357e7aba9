"""A small store with one of everything, made through the use cases, and every read of it over HTTP."""

import random

from ninelives.events.actions import Action, ActionType
from ninelives.events.annex import Outcome
from ninelives.events.store import keys
from ninelives.events.terms import Options, Visibility
from ninelives.service.directory.accounts import Role
from ninelives.service.directory.claims import Reservation
from ninelives.service.directory.webhooks import Webhook
from ninelives.service.refusals import Refusal
from ninelives.service.rules.bot import choose
from ninelives.service.settings import read_settings
from ninelives.service.usecases import apps, disputes, lobbies, players, playing, projecting
from ninelives.service.usecases.updates import update_for
from ninelives.service.wiring import check_in, wire
from tests.support.client import Client
from tests.support.http_games import UNHURRIED
from tests.support.processes import SIGNING_KEY, variables

REASON, NOTE = 'I Noped "in time"\n猫 \u2028 🙀', "So you did."
OVER = ("played", "disputed", "cancelled")


def context(stack, url, **settings):
    ctx = wire(read_settings({"REDIS_URL": url, **variables(**{"signing_key": SIGNING_KEY} | settings)}))
    stack.callback(ctx.store.topology.close)
    check_in(ctx)
    return ctx


def unkeyed(ctx):
    return Reservation(ctx.reservations, None)


def sign_up(ctx, count):
    return [players.sign_up(ctx, f"Player {seat}")[0] for seat in range(count)]


def lobby(ctx, seated, **options):
    terms = 5, Visibility.PRIVATE, Options(**UNHURRIED | options)
    state = lobbies.create(ctx, seated[0], *terms, unkeyed(ctx)).state
    for guest in seated[1:]:
        lobbies.join(ctx, guest, state.id, state.invite_code, ctx.clock.now_ms())
    return state.id


def started(ctx, seated, **options):
    game_id = lobby(ctx, seated, **options)
    lobbies.start(ctx, seated[0], game_id, 0, ctx.clock.now_ms())
    return game_id


def conceded(ctx, seated):
    game_id = started(ctx, seated)
    for loser in seated[1:]:
        playing.concede(ctx, loser, game_id, ctx.clock.now_ms())
    return game_id


def play_out(ctx, game_id):
    while not (game := ctx.games.get(game_id)).state.over:
        player = ctx.accounts.get(game.state.players[game.state.prompt.waiting_for[0]].id)
        view = update_for(ctx, player, game, game.state.version)["view"]
        action = choose(view, random.randrange) or Action(ActionType.ALLOW, game.state.prompt.id)
        playing.act(ctx, player, game_id, action, ctx.clock.now_ms())
    return game_id


def dispute(ctx, player, game_id):
    return disputes.open_dispute(ctx, player, game_id, 2, REASON, unkeyed(ctx))["id"]


def in_redis(ctx, game_id):
    return bool(ctx.store.call("EXISTS", keys.game(game_id), keys.annex(game_id), keys.texts(game_id)))


def all_games(ctx):
    """Every game, whole, wherever it is kept."""
    return {each: ctx.log.load(each).to_json() for each in ctx.log.game_ids(ctx.meta.partitions)}


def all_accounts(ctx):
    accounts = map(ctx.accounts.fresh, ctx.accounts.ids())
    return {each.id: each._replace(tokens=set(each.tokens)) for each in accounts}


def populate(ctx):
    """Gives the tokens and ids by name, as plain JSON."""
    made = {name: players.sign_up(ctx, name) for name in ("Ann", "Bo 🐈", "Erased")}
    made |= {role.value: players.create_key(ctx, role, role.value) for role in (Role.OPERATOR, Role.APP)}
    made["auditor"] = players.create_key(ctx, Role.AUDITOR, "Audit desk", live=True)
    made["revoked"] = players.create_key(ctx, Role.AUDITOR, None)
    ann, bo, erased, operator, app, auditor, revoked = (account for account, _ in made.values())
    players.revoke_key(ctx, revoked)
    user, _ = apps.create_player(ctx, app, "user 1042", "App user", unkeyed(ctx))
    made["user"] = user, players.issue_token(ctx, user, "Tablet", "", unkeyed(ctx))[1]
    # Its app has no games, so nothing is ever sent to it.
    webhook = Webhook(ctx.new_id(), "http://127.0.0.1:9/hook", ["game.over"], "whsec_c2VjcmV0", 1)
    ctx.webhooks.add(app.app_id, webhook)

    games = {
        "played": play_out(ctx, started(ctx, [ann, bo])),
        "disputed": started(ctx, [ann, bo, erased]),
        "cancelled": started(ctx, [ann, bo]),
        "running": started(ctx, [ann, bo]),
        "lobby": lobby(ctx, [ann]),
    }
    playing.cancel(ctx, operator, games["cancelled"], ctx.clock.now_ms())
    for game_id in (games["disputed"], games["running"]):
        try:
            playing.act(ctx, bo, game_id, Action(ActionType.DRAW, 1), ctx.clock.now_ms())
        except Refusal:
            dispute(ctx, bo, game_id)
    play_out(ctx, games["disputed"])
    disputes.rule(
        ctx, auditor, games["disputed"], dispute(ctx, ann, games["disputed"]), Outcome.UPHELD, NOTE, True
    )
    players.erase(ctx, erased)
    projecting.catch_up(ctx)
    return {
        "games": games,
        "ids": {name: account.id for name, (account, _) in made.items()},
        "tokens": {name: token for name, (_, token) in made.items()},
        "invite_code": ctx.games.get(games["lobby"]).state.invite_code,
    }


def every_read(url, world):
    """What each caller is told, less what depends on the time of asking."""
    callers = {name: Client(url, token, checked=False) for name, token in world["tokens"].items()}
    told = {}

    def read(name, path, status=200):
        response = callers[name].send("GET", path)
        assert response.status_code == status, (name, path, response.text)
        is_json = response.headers["Content-Type"] == "application/json"
        told[name, path] = _timeless(response.json()) if is_json else response.text if status == 200 else None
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
        return {name: _timeless(each) for name, each in value.items() if name != "server_time_ms"}
    return list(map(_timeless, value)) if isinstance(value, list) else value
