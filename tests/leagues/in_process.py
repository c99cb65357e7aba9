"""Tournaments through the use cases, on a bare Redis. No worker runs: each test takes its steps."""

import io

from ninelives.events.terms import Options, Visibility
from ninelives.service.backup.restore import check_backup
from ninelives.service.leagues.tournaments.events import Terms
from tests.storage import world
from tests.support.tasks import run_tournaments


def created(wired, organiser, name="Night", visibility=Visibility.PRIVATE, starts_at_ms=None):
    terms = Terms(
        organiser.id, organiser.app_id, 1, 2, visibility, False, None, starts_at_ms, 600_000, 0, Options()
    )
    return wired.tournaments.create(name, terms, world.unkeyed(wired)).state.id


def entered(wired, count, **terms):
    organiser, *players = world.sign_up(wired, 1 + count)
    tournament_id = created(wired, organiser, **terms)
    for player in players:
        wired.tournaments.join(player, tournament_id, None)
    return organiser, players, tournament_id


def worked(wired, tournament_id):
    wired.projector.catch_up()
    for _ in range(4):
        run_tournaments(wired)
    return wired.tournaments.repository.get(tournament_id).state


def restored(wired, stack, url, **settings):
    """Backs the store up, empties it, and restores it."""
    wired.backup.back_up(file := io.BytesIO())
    wired.store.topology.primaries()[0].ask("FLUSHALL")
    copy = world.context(stack, url, **settings)
    assert copy.restore.restore(file, check_backup(file)) == []
    return copy
