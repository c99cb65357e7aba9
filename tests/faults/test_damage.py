"""A game that was edited in Redis is reported, is not built upon, and holds up nothing else."""

import pytest
from structlog.testing import capture_logs

from ninelives.events.store import keys
from ninelives.events.store.errors import Damaged
from ninelives.events.store.schedule import Schedule
from tests.faults.inspection import read_models
from tests.faults.staging import AlwaysUp, move, rewrite, started, stored
from tests.support.http_games import Match
from tests.support.waiting import wait_until


def edit_a_hand(redis, key):
    appends = stored(redis, key)
    edited = [(at, [part.replace(b'"defuse"', b'"nope"') for part in fields]) for at, fields in appends]
    assert edited != appends
    rewrite(redis, key, edited)


def forge_the_signature(redis, key):
    *earlier, (position, fields) = stored(redis, key)
    fields[3] = fields[3][:-8] + b"00000000"
    rewrite(redis, key, [*earlier, (position, fields)])


def renumber_the_last(redis, key):
    *earlier, (_, fields) = stored(redis, key)
    rewrite(redis, key, [*earlier, ("*", fields)])


# These leave the head as it was, so a process that has the true game in its cache does not see them.
BEHIND_THE_HEAD = {
    "a hand edited": edit_a_hand,
    "a signature forged": forge_the_signature,
    "an early append deleted": lambda redis, key: redis.ask("XDEL", key, stored(redis, key)[1][0]),
}
AT_THE_HEAD = {
    "the last append deleted": lambda redis, key: redis.ask("XDEL", key, stored(redis, key)[-1][0]),
    "every append deleted": lambda redis, key: redis.ask("XTRIM", key, "MAXLEN", 0),
    "the last append renumbered": renumber_the_last,
    "junk added": lambda redis, key: redis.ask("XADD", key, "*", "junk", b"\xff"),
    "another type of key": lambda redis, key: redis.ask("SET", key, "junk"),
}
EDITS = BEHIND_THE_HEAD | AT_THE_HEAD


def under_way(wired):
    return move(wired, move(wired, started(wired)))


def run_timers(wired, game_ids):
    """Gives the log's lines."""
    with capture_logs() as lines:
        wired.deadlines.work([game_ids])
    return [(line["event"], line.get("game_id")) for line in lines]


def overdue(wired):
    state = started(wired, turn_ms=100)
    wait_until(lambda: wired.clock.now_ms() > state.deadline_ms)
    return state


@pytest.mark.parametrize(
    ("edit", "cache"), [*((edit, "cold") for edit in EDITS), *((edit, "warm") for edit in AT_THE_HEAD)]
)
def test_an_edited_game_is_reported_and_not_built_upon(redis, new_process, edit, cache):
    warm = new_process(availability=AlwaysUp())
    state, sound = under_way(warm), overdue(warm)
    EDITS[edit](redis, key := keys.game(state.id))
    edited = redis.ask("DUMP", key)
    wired = warm if cache == "warm" else new_process(availability=AlwaysUp())

    with pytest.raises(Damaged):
        move(wired, state)
    assert run_timers(wired, [state.id, sound.id]) == [("game_damaged", state.id)]
    assert wired.games.get(sound.id).state.version > sound.version
    _, damaged = wired.projector.rebuild()
    assert [each.game_id for each in damaged] == [state.id]
    assert read_models(wired)["summaries"].keys() == {sound.id}
    assert redis.ask("DUMP", key) == edited


@pytest.mark.parametrize("edit", BEHIND_THE_HEAD)
def test_a_warm_cache_plays_on_from_the_true_game_and_never_the_edit(redis, new_process, edit):
    wired = new_process()
    state = under_way(wired)
    true_events = wired.log.load(state.id).events
    EDITS[edit](redis, keys.game(state.id))

    assert wired.games.get(state.id).state == state
    with pytest.raises(Damaged):
        wired.log.load(state.id)
    try:
        served = wired.games.entries_after(wired.games.get(state.id), 0)
    except Damaged:
        assert edit != "a signature forged"
    else:
        assert served == true_events


def test_a_running_game_that_has_vanished_is_reported_once(redis, new_process):
    wired = new_process()
    state = started(wired)
    redis.ask("DEL", keys.game(state.id))
    assert run_timers(wired, [state.id]) == [("game_damaged", state.id)]
    assert redis.ask("ZCARD", keys.deadlines(0)) == 0


@pytest.mark.parametrize(("score", "member"), [(0, "junk"), (0, ""), (0, b"\xff"), ("-inf", "junk")])
def test_junk_on_the_schedule_holds_up_no_game(redis, new_process, score, member):
    wired = new_process(availability=AlwaysUp())
    sound, schedule = overdue(wired), Schedule(wired.store, wired.meta, keys.deadlines)
    redis.ask("ZADD", keys.deadlines(0), score, member)
    claimed = schedule.claim(wired.clock.now_ms(), 1_000, 10)
    assert [event for event, _ in run_timers(wired, claimed)] == ["not_a_game"]
    assert wired.games.get(sound.id).state.version > sound.version


def test_a_game_that_cannot_be_fetched_holds_up_no_other(redis, new_process):
    wired = new_process(availability=AlwaysUp())
    sound, in_no_archive = overdue(wired), "0" * 20
    redis.ask("HSET", keys.archived(0), in_no_archive, "1")
    assert run_timers(wired, [in_no_archive, sound.id]) == [("unavailable", in_no_archive)]
    assert wired.games.get(sound.id).state.version > sound.version


@pytest.mark.slow
def test_a_running_service_reports_damage_and_carries_on(new_service):
    service = new_service(workers=0, partitions=1)
    players, operator = service.players(2), service.key("operator")
    damaged = Match.started(players, turn_ms=100)
    edit_a_hand(service.redis, keys.game(damaged.id))
    service.redis.ask("XADD", keys.game(damaged.id), "*", "junk", "")
    service.redis.ask("XADD", keys.feed(0), "*", "game", damaged.id, "facts", "junk")
    sound = Match.started(players, turn_ms=100, choice_ms=100)

    for method, path in (("GET", ""), ("GET", "/events"), ("GET", "/record"), ("POST", "/concede")):
        problem = players[0].refused(method, damaged.path + path)
        assert (problem["status"], problem["code"]) == (500, "game_damaged")
    worker = service.add_worker()

    def history():
        reply = players[0].send("GET", f"/v1/players/{players[0].id}/history")
        return reply.is_success and reply.json()["items"]

    # Nobody reads the sound game, so only the worker's timers and projections can get it there.
    assert [game["id"] for game in wait_until(history, "the sound game to end", 90)] == [sound.id]
    assert any("game_damaged" in line and damaged.id in line for line in worker.output.splitlines())

    def counted_by():
        lines = operator.send("GET", "/metrics").text.splitlines()
        counted = [line for line in lines if line.startswith("ninelives_game_failures_total")]
        return {role for role in ("web", "timers") if any(f'"{role}@' in line for line in counted)}

    wait_until(lambda: counted_by() == {"web", "timers"}, "the metrics")
