"""Every request that changes something is sent twice, as after a lost reply."""

import uuid

from ninelives.events.seeds import hash_of_seed
from tests.clients.receiver import Receiver
from tests.leagues.nights import App
from tests.support.client import ROUTES
from tests.support.http_games import UNHURRIED

SEED = "ab" * 16
# Two of these can be wanted, so only an Idempotency-Key tells a repeat.
NEED_A_KEY = {
    *("create_game", "create_app_game", "add_bot", "create_tournament", "create_webhook"),
    *("issue_my_token", "issue_app_player_token"),
}
# A repeat is harmless, and gives a fresh one.
GIVE_ANOTHER = {"create_stream_ticket", "create_my_stream_ticket", "issue_sign_in_code"}
# The repeat's status. The first has spent a code or erased a player, or else the reply is a new token.
NOT_REPEATABLE = {"sign_up": 201, "sign_in": 401, "erase_me": 401}
CHANGING = {route.view.__name__: route for route in ROUTES if route.method != "GET"}


def timeless(value):
    if isinstance(value, dict):
        return {
            name: timeless(each) for name, each in value.items() if name not in ("server_time_ms", "events")
        }
    return value


def test_each_request_can_be_sent_again_or_is_named(service):
    app, sent, ids = App(service), set(), {}
    ann, bob, cat, dan = app.players(4)
    operator, anyone = app.staff("operator"), service.client()

    def twice(who, name, body=None, **more_ids):
        route, _ = CHANGING[name], sent.add(name)
        headers = {"Idempotency-Key": uuid.uuid4().hex} if name in NEED_A_KEY else {}
        path = route.path.format(**ids | more_ids)
        first, again = (who.on(web).send(route.method, path, body, headers) for web in service.webs)
        assert first.is_success, (name, first.text)
        reply, repeated = (each.json() if each.content else None for each in (first, again))
        if name in NOT_REPEATABLE:
            assert again.status_code == NOT_REPEATABLE[name], name
        else:
            assert again.is_success, (name, again.text)
            assert name in GIVE_ANOTHER or timeless(repeated) == timeless(reply), name
        return reply

    def at(update):
        ids["game_id"] = update["view"]["id"]
        return update["view"]

    # Accounts
    twice(anyone, "sign_up", {"name": "Eve"})
    twice(ann, "rename_me", {"name": "Ann"})
    twice(ann, "revoke_my_token", token_id=twice(ann, "issue_my_token")["id"])
    twice(ann, "issue_sign_in_code")
    twice(anyone, "sign_in", {"code": ann.post("/v1/me/sign-in-codes")["code"]})
    twice(ann, "create_my_stream_ticket")
    ids["player_id"] = twice(app.key, "create_app_player", {"name": "Flo", "external_id": "flo"})["id"]
    twice(app.key, "rename_app_player", {"name": "Flora"})
    twice(app.key, "revoke_app_player_token", token_id=twice(app.key, "issue_app_player_token")["id"])
    with Receiver() as receiver:
        ids["webhook_id"] = twice(app.key, "create_webhook", {"url": receiver.url})["id"]
        twice(app.key, "enable_webhook")
        twice(app.key, "delete_webhook")

    # Moderation
    twice(ann, "block_player")
    twice(ann, "unblock_player")
    report = twice(ann, "report_player", {"player_id": ids["player_id"], "reason": "Rude."})
    twice(operator, "close_report", {"note": "Seen."}, report_id=report["id"])
    twice(operator, "rename_player", {"name": "Player", "name_locked": True})
    twice(operator, "suspend_player", {"reason": "Rude."})
    twice(operator, "reinstate_player")
    twice(app.key, "erase_app_player")
    assert App(service).key.refused("DELETE", f"/v1/app/players/{ids['player_id']}")["code"] == "not_found"

    # A game, from its lobby to its rematch
    invite = {"invite_code": at(twice(ann, "create_game", {"options": UNHURRIED}))["invite_code"]}
    twice(bob, "find_game_by_invite", invite)
    for guest in (bob, cat, dan):
        twice(guest, "join_game", invite)
    twice(dan, "leave_game")
    twice(ann, "remove_player", player_id=at(twice(ann, "add_bot"))["players"][-1]["player_id"])
    twice(bob, "add_seed", {"seed": "cd" * 16})
    twice(ann, "add_seed", {"seed_hash": hash_of_seed(SEED)})
    twice(ann, "start_game", {"first_seat": 0})
    view = at(twice(ann, "answer_ready_check", {"seed": SEED, "next_seed_hash": "0" * 64}))
    twice(ann, "create_stream_ticket")
    twice(ann, "act", {"type": "draw", "prompt": view["prompt"]["id"]})
    twice(ann, "come_back")
    twice(operator, "pause_game")
    twice(operator, "resume_game")
    dispute = twice(bob, "open_dispute", {"seq": 2, "reason": "Why?"})
    twice(operator, "forfeit_seat", {"seat": 2})
    twice(bob, "concede")
    ruling = {"outcome": "upheld", "note": "So.", "void": True}
    twice(operator, "rule_on_dispute", ruling, dispute_id=dispute["id"])
    twice(ann, "rematch")
    twice(ann, "withdraw_rematch")
    for player in (ann, bob, cat):
        rematch = twice(player, "rematch")
    assert rematch["view"]["status"] == "playing"

    # The other ways to a table
    for player in (ann, dan):
        view = at(twice(player, "quick_match", {"max_players": 2, "options": UNHURRIED}))
    assert view["status"] == "playing"
    at(twice(app.key, "create_app_game", {"player_ids": [bob.id, cat.id], "start": True}))
    twice(app.key, "cancel_game")
    terms = {"name": "Night", "rounds": 1, "table_size": 4, "options": UNHURRIED}
    ids["tournament_id"] = twice(app.key, "create_tournament", terms)["id"]
    twice(app.key, "amend_tournament", {"name": "Friday"})
    for player in (ann, bob, cat):
        twice(player, "join_tournament")
    twice(cat, "withdraw_from_tournament")
    twice(app.key, "start_tournament")
    twice(app.key, "cancel_tournament")
    twice(dan, "erase_me")

    assert sent == set(CHANGING)
