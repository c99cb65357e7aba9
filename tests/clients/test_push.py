"""Webhooks for push: the later types, and the conditions. Every address is the test's own receiver."""

import random

import pytest

from ninelives.events.seeds import hash_of_seed
from ninelives.service.api.schemas.webhooks import MESSAGES
from ninelives.service.webhooks.webhooks import Topic
from tests.clients.steps import app_game, app_players
from tests.clients.test_webhook_failures import deliver
from tests.clients.test_webhooks import PATH, prompts_of, waiting
from tests.leagues.nights import Night
from tests.support.client import fits
from tests.support.http_games import Match
from tests.support.waiting import wait_until

MINUTE_MS = 60_000


class Hook:
    """A webhook of a new app, on the service whose attempts the test makes."""

    def __init__(self, service, receiver, **fields):
        self.service, self.receiver, self.app = service, receiver, service.key("app")
        self.webhook = self.app.post(PATH, {"url": receiver.url, **fields})

    def heard(self):
        """The messages since the last call, each held to its schema."""
        known = len(self.receiver.deliveries)
        deliver(self.service, self.webhook)
        return [
            fits(MESSAGES[each.message["type"]], each.message) for each in self.receiver.deliveries[known:]
        ]

    def told(self):
        return sorted((each["type"], each["data"].get("seat")) for each in self.heard())

    def pending(self):
        return len(waiting(self.service, self.webhook))


@pytest.fixture
def hook(by_hand, receiver):
    return lambda **fields: Hook(by_hand, receiver, **fields)


@pytest.fixture
def later(by_hand, monkeypatch):
    """Sets the clock of the test's attempts ahead."""
    now_ms = by_hand.wired.clock.now_ms
    return lambda by_ms: monkeypatch.setattr(by_hand.wired.clock, "now_ms", lambda: now_ms() + by_ms)


def dispute(match, seat):
    return match.players[seat].post(f"{match.path}/disputes", {"seq": 2, "reason": "My Nope."})["id"]


def rule(service, match, dispute_id, void=False):
    ruling = {"outcome": "upheld", "note": "So it was.", "void": void}
    service.key("operator").post(f"{match.path}/disputes/{dispute_id}/ruling", ruling)


def test_each_step_from_a_lobby_to_a_rematch_is_told_once(hook):
    hook = hook(events=list(Topic))
    ann, bob, cat = players = app_players(hook.app, 3)
    match = Match.lobby([ann, bob])
    assert hook.told() == [("player.seated", 0), ("player.seated", 1)]
    bob.post(f"{match.path}/leave")
    ann.post(f"{match.path}/seed", {"seed": "a" * 32})
    assert hook.told() == []
    for each in (bob, cat):
        each.post(f"{match.path}/join", match.invite)
    ann.post(f"{match.path}/bots")
    assert hook.told() == [("player.seated", 1), ("player.seated", 2)]
    ann.post(f"{match.path}/start", {"first_seat": 1})
    assert hook.told() == [("game.started", None), ("seat.must_act", 1)]
    assert [each["player_id"] for each in hook.receiver.accepted("game.started")[0]["players"]] == [
        each.id for each in players
    ]
    for each in (cat, ann, bob):
        each.post(f"{match.path}/concede")
    (over,) = hook.heard()
    assert [each["place"] for each in over["data"]["players"]] == [3, 2, 4]

    rematch = bob.post(f"{match.path}/rematch")["view"]
    assert hook.told() == [("player.seated", 0), ("rematch.offered", 0), ("rematch.offered", 2)]
    assert {
        (each["game_id"], each["rematch_of"], each["offered_by"]["player_id"], each["player_id"])
        for each in hook.receiver.accepted("rematch.offered")
    } == {(rematch["id"], match.id, bob.id, each.id) for each in (ann, cat)}
    ann.post(f"{match.path}/rematch")
    assert [kind for kind, _ in hook.told()] == ["player.seated"]
    cat.post(f"{match.path}/rematch")
    assert [kind for kind, _ in hook.told() if kind != "seat.must_act"] == ["game.started", "player.seated"]


def test_a_webhook_with_no_events_gets_prompts_and_endings(hook, by_hand):
    hook = hook()
    match = app_game(hook.app, app_players(hook.app, 2))
    rule(by_hand, match, dispute(match, 0))
    match.concede_to(0).players[0].post(f"{match.path}/rematch")
    assert hook.webhook["events"] == ["seat.must_act", "game.over"]
    assert hook.told() == [("game.over", None), ("seat.must_act", 0)]


def test_a_ready_check_tells_the_seats_that_it_still_waits_for(hook, later):
    hook = hook(events=["seat.must_be_ready", "game.started"], unanswered_after_ms=MINUTE_MS // 2)
    players = app_players(hook.app, 3)
    match, seeds = app_game(hook.app, players, start=False, ready_check=True), ["a" * 32, "b" * 32]
    for player, seed in zip(players, seeds, strict=False):
        player.post(f"{match.path}/seed", {"seed_hash": hash_of_seed(seed)})
    check = hook.app.post(f"{match.path}/start")["view"]["ready_check"]
    players[0].post(f"{match.path}/ready", {"seed": seeds[0], "next_seed_hash": "0" * 64})
    hook.service.wired.feeds.step(hook.service.wired.outbox)
    assert hook.pending() == 2
    later(MINUTE_MS // 2)
    ((seat, deadline_ms),) = ((each["data"]["seat"], each["data"]["deadline_ms"]) for each in hook.heard())
    assert (seat, deadline_ms) == (1, check["deadline_ms"])
    players[1].post(f"{match.path}/ready", {"seed": seeds[1], "next_seed_hash": "1" * 64})
    assert hook.told() == [("game.started", None)]


@pytest.mark.parametrize("fields", [{}, {"prompt_kinds": ["turn"], "when_disconnected": True}])
def test_a_seat_must_act_at_a_check_in_and_at_a_ready_check(hook, fields):
    hook = hook(**fields)
    players = app_players(hook.app, 2)
    (table,) = Night(hook.app, players).start()

    def asked():
        return sorted((each["data"]["kind"], each["data"]["player_id"]) for each in hook.heard())

    assert asked() == sorted(("check_in", each.id) for each in players)
    players[0].post(f"{table.path}/join", {"seed_hash": hash_of_seed("a" * 32)})
    assert asked() == []
    players[1].post(f"{table.path}/join")
    assert asked() == [("ready_check", players[0].id)]


def test_disputes_are_told_only_once_the_game_is_over(hook, by_hand):
    hook = hook(events=["dispute.opened", "dispute.ruled"])
    match = app_game(hook.app, app_players(hook.app, 2))
    first, second = dispute(match, 1), dispute(match, 0)
    rule(by_hand, match, first)
    assert (hook.told(), hook.pending()) == ([], 0)
    match.concede_to(0)
    assert hook.told() == [("dispute.opened", 0), ("dispute.opened", 1), ("dispute.ruled", 1)]
    third = dispute(match, 1)
    assert [(each["type"], each["data"]["dispute_id"]) for each in hook.heard()] == [
        ("dispute.opened", third)
    ]
    rule(by_hand, match, second, void=True)
    ((kind, data),) = ((each["type"], each["data"]) for each in hook.heard())
    assert (kind, data["dispute_id"], data["outcome"], data["voided"]) == (
        "dispute.ruled",
        second,
        "upheld",
        True,
    )
    assert not any(b"My Nope" in each.body or b"So it was" in each.body for each in hook.receiver.deliveries)


def test_games_that_differ_only_in_secrets_send_alike(hook):
    """In one, seat 1 holds a Nope, sends it too late and complains. In the other it holds none."""
    hook = hook(events=list(Topic))
    players, sent = app_players(hook.app, 2), []
    for has_nope in (True, False):
        while True:
            match = Match.dealt(players, {0: "skip"})
            if ("nope" in match.view(1)["you"]["hand"]) == has_nope:
                break
            match.concede_to(0)
        window = match.act(0, "play", cards=["skip"])["view"]["prompt"]
        for seat in window["waiting_for"]:
            match.act(seat, "allow")
        if has_nope:
            assert match.send(1, "nope", window["id"]).status_code == 409
            dispute(match, 1)
        own = [each for each in hook.heard() if each["data"]["game_id"] == match.id]
        sent.append(
            sorted(str((each["type"], each["data"] | {"game_id": 0, "deadline_ms": 0})) for each in own)
        )
    assert sent[0] == sent[1] and any("'nope'" in each for each in sent[0])


def test_only_the_chosen_kinds_of_prompt_are_told(hook):
    hook = hook(events=["seat.must_act"], prompt_kinds=["nope", "place_kitten"])
    match = app_game(hook.app, app_players(hook.app, 2))
    match.play_out(random.Random(1))
    opened_by = {each["seq"]: each["type"] for each in match.events()}
    wanted = [
        each for each in prompts_of(match) if opened_by[each[0]] in ("nope_window_opened", "kitten_defused")
    ]
    while hook.service.wired.feeds.step(hook.service.wired.outbox):
        pass
    assert hook.pending() == len(wanted) > 0
    assert sorted((each["data"]["prompt"], each["data"]["seat"]) for each in hook.heard()) == wanted


def test_only_a_prompt_that_is_still_unanswered_is_told(hook, by_hand, later):
    hook = hook(events=["seat.must_act"], unanswered_after_ms=MINUTE_MS)
    players, operator = app_players(hook.app, 2), by_hand.key("operator")
    silent, answered, paused, resumed, ended = (app_game(hook.app, players) for _ in range(5))
    app_game(hook.app, players, turn_ms=MINUTE_MS)
    assert (hook.told(), hook.pending()) == ([], 5)
    next_prompt = answered.act(0, "draw")["view"]["prompt"]["id"]
    for match in (paused, resumed):
        operator.post(f"{match.path}/pause")
    view = operator.post(f"{resumed.path}/resume")["view"]
    ended.concede_to(1)
    later(MINUTE_MS + 10)
    heard = [each["data"] for each in hook.heard()]
    told = {each["game_id"]: each for each in heard}
    assert (len(heard), set(told), hook.pending()) == (3, {silent.id, answered.id, resumed.id}, 0)
    assert (told[answered.id]["prompt"], told[resumed.id]["version"]) == (next_prompt, view["version"])


def test_a_retry_is_dropped_once_the_prompt_has_run_out(hook, later):
    hook = hook(when_disconnected=True)
    hook.receiver.mood = "fail"
    app_game(hook.app, app_players(hook.app, 2), turn_ms=MINUTE_MS)
    assert (len(hook.heard()), hook.pending()) == (1, 1)
    later(MINUTE_MS + 10)
    assert (hook.heard(), hook.pending()) == ([], 0)


def test_with_both_conditions_the_first_to_hold_sends(hook, by_hand, later):
    hook = hook(when_disconnected=True, unanswered_after_ms=3_000)
    here, gone = app_players(hook.app, 2)
    watched, unwatched = app_game(hook.app, [here, gone]), app_game(hook.app, [gone, here], start=False)
    with here.stream(watched.path):
        wait_until(lambda: by_hand.wired.presence.is_connected(here.id, watched.id), "presence")
        hook.app.post(f"{unwatched.path}/start", {"first_seat": 0})
        assert [each["data"]["player_id"] for each in hook.heard()] == [gone.id]
        later(3_000)
        assert by_hand.wired.presence.is_connected(here.id, watched.id)
        assert [each["data"]["player_id"] for each in hook.heard()] == [here.id]


@pytest.mark.slow
def test_workers_tell_of_a_player_who_goes_while_the_prompt_is_open(tight, receiver):
    app = tight.key("app")
    away = app.post(PATH, {"url": f"{receiver.url}/away", "when_disconnected": True})
    app.post(PATH, {"url": f"{receiver.url}/slow", "unanswered_after_ms": 1_500})
    players = app_players(app, 2)
    match = app_game(app, players, start=False)
    with players[0].stream(match.path):
        wait_until(lambda: tight.wired.presence.is_connected(players[0].id, match.id), "presence")
        started_ms = tight.wired.clock.now_ms()
        app.post(f"{match.path}/start", {"first_seat": 0})
        wait_until(lambda: receiver.deliveries, "the reminder")
        assert tight.wired.clock.now_ms() - started_ms >= 1_490
        assert [each.path for each in receiver.deliveries] == ["/hook/slow"] and waiting(tight, away)
    wait_until(lambda: "/hook/away" in [each.path for each in receiver.deliveries], "the message")
    for each in app.get(PATH)["items"]:
        app.delete(f"{PATH}/{each['id']}")


@pytest.mark.parametrize(
    ("fields", "pointer"),
    [
        ({"prompt_kinds": ["nap"]}, "/prompt_kinds/0"),
        ({"prompt_kinds": ["draw"]}, "/prompt_kinds/0"),
        ({"unanswered_after_ms": -1}, "/unanswered_after_ms"),
        ({"when_disconnected": "yes"}, "/when_disconnected"),
        ({"events": ["game.over"], "unanswered_after_ms": 0}, "/unanswered_after_ms"),
        ({"events": ["seat.must_be_ready"], "prompt_kinds": ["turn"]}, "/prompt_kinds"),
    ],
)
def test_a_bad_or_idle_condition_is_named(by_hand, receiver, fields, pointer):
    problem = by_hand.key("app").refused("POST", PATH, {"url": receiver.url, **fields})
    assert problem["errors"][0]["pointer"] == pointer
