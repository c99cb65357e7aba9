"""Games of each rule set and a tournament, stopped in mid-play, and the check that they play on over HTTP."""

import random
from dataclasses import replace

from ninelives.events.actions import Action, ActionType, Answer
from ninelives.events.game import NO_STAKES
from ninelives.events.seeds import hash_of_seed
from ninelives.events.terms import Options, Visibility
from ninelives.service.accounts.accounts import Role
from ninelives.service.audit.verifier import verify
from ninelives.service.leagues.tournaments.events import Terms
from ninelives.service.rules.bot import choose
from ninelives.service.rules.commands import Create, Join
from tests.leagues.nights import check_in, finish
from tests.ledger.keeping import wait_to_be_whole
from tests.storage import world, world_1_1
from tests.support.client import Client
from tests.support.http_games import UNHURRIED, Match
from tests.support.waiting import wait_until

SEED, NEXT_SEED_HASH = "c" * 32, "d" * 64


def populate(wired):
    """Gives the tokens and ids, as plain JSON."""
    now_ms = wired.clock.now_ms
    made = [wired.players.sign_up(name) for name in ("Ida", "Jo", "Kit", "Zoë")]
    operator, operator_token = wired.players.create_key(Role.OPERATOR, "Floor")
    players = ida, jo, *_ = [account for account, _ in made]

    def opened(seated, rules_version, seed_hash=None, **options):
        terms = Create(
            (), options=Options(**UNHURRIED | options), rules_version=rules_version, seed_hash=seed_hash
        )
        state = wired.lobbies.create(seated[0], terms, world.unkeyed(wired)).state
        for guest in seated[1:]:
            wired.lobbies.join(guest, state.id, state.invite_code, now_ms())
        return wired.lobbies.start(seated[0], state.id, None, now_ms()).state.id

    def rated():
        terms = Create((), 2, options=Options(**UNHURRIED), stakes=replace(NO_STAKES, rated=True))
        for player in (ida, jo):
            game = wired.quick_match.ask(player, terms, Join(player.id), None, world.unkeyed(wired), now_ms())
            wired.projector.catch_up()
        return game.state.id

    def stopped_at(kind, new_game):
        while not _play_until(wired, game_id := new_game(), kind):
            ended.append(game_id)
        return game_id

    ended = [world.play_out(wired, rated())]
    sealed = {"seed_hash": hash_of_seed(SEED), "ready_check": True, "grace_ms": 500}

    def revealed():
        game_id = opened(players[:3], 2, **sealed)
        return wired.lobbies.reveal(ida, game_id, SEED, NEXT_SEED_HASH, now_ms()).state.id

    running = {
        "rules 1, in a Nope window": stopped_at("nope", lambda: opened(players[:3], 1)),
        "rules 2, sealed, in a Nope window": stopped_at("nope", revealed),
        "rules 2, placing a kitten": stopped_at("place_kitten", lambda: opened(players, 2)),
        "rules 3, at a Favor": stopped_at("favor", lambda: opened(players, 3)),
        "rated": stopped_at("turn", rated),
    }
    paused = stopped_at("turn", lambda: opened(players[:2], 1))
    wired.playing.set_paused(operator, paused, True, now_ms())
    ready_check = opened(players[:2], 2, **sealed)

    def tournament(name):
        terms = Terms(
            ida.id, None, 2, 2, Visibility.PUBLIC, False, None, None, 600_000, 0, Options(**UNHURRIED)
        )
        tournament_id = wired.tournaments.create(name, terms, world.unkeyed(wired)).state.id
        for player in players:
            wired.tournaments.join(player, tournament_id, None)
        return tournament_id

    unstarted, cancelled, night = map(tournament, ("Next week", "Called off", "Tonight"))
    wired.tournaments.cancel(ida, cancelled)
    over, playing = wired.tournaments.start(ida, night).state.rounds[0].tables.values()
    world_1_1.play(wired, over)
    for player_id in playing.player_ids:
        wired.lobbies.join(wired.accounts.get(player_id), playing.game_id, None, now_ms(), Join(player_id))
    running["at a tournament's table"] = stopped_at("turn", lambda: playing.game_id)
    world_1_1.catch_up(wired)
    return {
        "tokens": {account.id: token for account, token in made},
        "operator": operator_token,
        "running": running,
        "paused": paused,
        "ready_check": ready_check,
        "tournaments": {"open": unstarted, "cancelled": cancelled, "running": night},
        "heads": {
            game_id: wired.log.load(game_id).receipt["hash"]
            for game_id in (*ended, over.game_id, *running.values(), paused, ready_check)
        },
    }


def _play_until(wired, game_id, kind):
    """Plays at least two moves, and stops at a prompt of that kind. False if the game ends first."""
    moves = 0
    while not (game := wired.games.get(game_id)).state.over:
        player = wired.accounts.get(game.state.players[game.state.prompt.waiting_for[0]].id)
        view = wired.updates.update_for(player, game, game.state.version)["view"]
        if moves >= 2 and view["prompt"]["kind"] == kind:
            return True
        action = choose(view, random.randrange) or Action(ActionType.ALLOW, game.state.prompt.id)
        wired.playing.act(player, game_id, Answer(action), wired.clock.now_ms())
        moves += 1
    return False


def assert_plays_on(service, made):
    players = {each: Client(service.url, token, each) for each, token in made["tokens"].items()}
    host, operator, rng = (
        next(iter(players.values())),
        Client(service.url, made["operator"]),
        random.Random(1),
    )

    def match(game_id):
        view = operator.get(f"/v1/games/{game_id}")
        return Match([players[each["player_id"]] for each in view["players"]], {"invite_code": None, **view})

    def tournament(name):
        return host.get(f"/v1/tournaments/{made['tournaments'][name]}")

    assert {name: tournament(name)["status"] for name in made["tournaments"]} == {
        name: name for name in made["tournaments"]
    }
    operator.post(f"/v1/games/{made['paused']}/resume")
    host.post(f"/v1/games/{made['ready_check']}/ready", {"seed": SEED, "next_seed_hash": NEXT_SEED_HASH})
    for game_id in (*made["running"].values(), made["paused"], made["ready_check"]):
        assert match(game_id).play_out(rng)["status"] == "finished"

    wait_until(lambda: tournament("running")["round"] == 2, "the second round")
    for table in tournament("running")["tables"]:
        finish(check_in(match(table["game_id"])))
    wait_until(lambda: tournament("running")["status"] == "finished", "the tournament's end")

    wired = service.wired
    for game_id, head in made["heads"].items():
        record = wired.log.load(game_id).record
        assert head in [entry["hash"] for entry in record["events"]]
        assert verify(record, wired.keyring.public_keys()).sound
    wait_to_be_whole(wired, set())
    wait_until(lambda: [each["played"] for each in host.get("/v1/ratings")["items"]] == [2, 2], "the ratings")
