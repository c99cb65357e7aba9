"""A sanction ends when its time is up or staff end it, and in no other way."""

import pytest

from ninelives.projections.stored.model import Paging
from ninelives.service.accounts.accounts import Role
from ninelives.service.audit.verifier import verify
from ninelives.service.refusals import Code
from ninelives.service.rules.commands import Create, Pause
from tests.leagues.in_process import created, restored, worked
from tests.storage import world
from tests.support.table import refused

HOUR_MS = 3_600_000


@pytest.fixture
def wired(redis, stack):
    return world.context(stack, redis.url)


@pytest.fixture
def app(wired):
    return wired.players.create_key(Role.APP, "App")[0]


def signed_in(wired, app, user="ann@example.com"):
    return wired.players.create_for_app(app, user, "Rude Ann", world.unkeyed(wired))[0]


def erased_and_back(wired, app, player):
    wired.erasure.erase(player)
    again = signed_in(wired, app)
    assert again.id != player.id
    return again


def kept(wired):
    return list(wired.store.scan("nl:sanction:*"))


def test_a_suspension_outlasts_erasures_and_a_restore_until_staff_end_it(wired, app, redis, stack):
    ann = signed_in(wired, app)
    wired.suspensions.suspend(app, ann, "Insults.", None)
    wired.erasure.erase(ann)
    (key,) = kept(wired)
    stored = key + wired.store.call("GET", key).decode()
    assert not any(each in stored for each in (ann.id, ann.name, ann.external_id, "Insults"))

    wired = restored(wired, stack, redis.url)
    ann = erased_and_back(wired, app, signed_in(wired, app))
    with refused(Code.SUSPENDED):
        wired.accounts.require_unsuspended(ann)
    assert signed_in(wired, wired.players.create_key(Role.APP, "Other")[0]).suspension is None

    wired.suspensions.reinstate(app, ann, None)
    assert (erased_and_back(wired, app, ann).suspension, kept(wired)) == (None, [])


def test_one_that_has_an_end_keeps_it_and_is_forgotten_then(wired, app):
    ann, until_ms = signed_in(wired, app), wired.clock.now_ms() + HOUR_MS
    wired.suspensions.suspend(app, ann, None, until_ms)
    assert erased_and_back(wired, app, ann).suspension.until_ms == until_ms
    assert HOUR_MS // 2 < wired.store.call("PTTL", *kept(wired)) <= HOUR_MS


def test_a_locked_name_stays_locked_and_the_old_one_does_not_come_back(wired, app):
    ann = wired.moderation.rename(app, signed_in(wired, app), "Renamed", True)
    again = erased_and_back(wired, app, ann)
    assert (again.name, again.name_locked, again.suspension) == ("Player", True, None)


def test_a_removal_from_a_tournament_outlasts_erasure_until_the_tournament_is_over(wired, app, redis, stack):
    organiser, ann = signed_in(wired, app, "organiser"), signed_in(wired, app)
    tournament_id = created(wired, organiser)
    wired.tournaments.join(ann, tournament_id, None)
    wired.tournaments.withdraw(organiser, tournament_id, ann.id)
    wired = restored(wired, stack, redis.url)
    with refused(Code.FORBIDDEN):
        wired.tournaments.join(erased_and_back(wired, app, ann), tournament_id, None)
    wired.tournaments.join(organiser, tournament_id, None)
    wired.tournaments.cancel(organiser, tournament_id)
    worked(wired, tournament_id)
    assert wired.tournaments.repository.get(tournament_id).stored.removed == ()


def dealt(wired, app, count, **terms):
    players = [signed_in(wired, app, str(seat)) for seat in range(count)]
    player_ids, create = [each.id for each in players], Create((), count, **terms)
    game_id = wired.lobbies.create_for_app(app, player_ids, create, world.unkeyed(wired)).state.id
    wired.lobbies.start(app, game_id, 0, wired.clock.now_ms())
    return players[0], game_id


@pytest.mark.parametrize("paused", [False, True])
@pytest.mark.parametrize(("count", "rules_version"), [(2, None), (3, None), (3, 1)])
def test_the_clock_cannot_win_a_game_for_a_suspended_player(wired, app, count, rules_version, paused):
    ann, game_id = dealt(wired, app, count, rules_version=rules_version)
    if paused:
        wired.games.run(game_id, lambda _: Pause("a referee"), wired.clock.now_ms())
    wired.suspensions.suspend(app, ann, None, None)
    state = wired.games.get(game_id).state
    if rules_version == 1:
        assert wired.log.load(game_id).events[-1]["data"] == {"reason": "app", "staff_id": app.id}
    else:
        going_on = "paused" if paused else "playing"
        assert (state.players[0].forfeited, state.status) == (True, "finished" if count == 2 else going_on)
    assert verify(wired.log.load(game_id).record, wired.keyring.public_keys(), running=not state.over).sound


def test_the_list_of_the_suspended_has_whole_pages_and_is_rebuilt(wired, app):
    players = [signed_in(wired, app, str(number)) for number in range(7)]
    for player in (*players, *world.sign_up(wired, 1)):
        wired.suspensions.suspend(app, player, None, None)
    wired.store.call("DEL", *wired.store.scan("nl:{suspended}*"))
    wired.projector.rebuild()
    assert len(wired.suspended_players.page(None, Paging(None, 20)).items) == 8

    for player in players[1:4]:
        wired.suspensions.reinstate(app, wired.accounts.fresh(player.id), None)
    wired.erasure.erase(players[4])
    wired.suspensions.suspend(app, wired.accounts.fresh(players[0].id), "Again.", None)
    first = wired.suspended_players.page(app.app_id, Paging(None, 2))
    rest = wired.suspended_players.page(app.app_id, Paging(first.next_cursor, 2))
    assert [each["player_id"] for each in first.items + rest.items] == [players[at].id for at in (0, 6, 5)]
    assert (len(first.items), rest.next_cursor) == (2, None)
