"""Rated games made through the use cases, and their ratings as counted from the records alone."""

from dataclasses import replace
from types import SimpleNamespace

from openskill.models import PlackettLuce

from ninelives.events.game import NO_STAKES
from ninelives.events.terms import Options
from ninelives.projections.reducer import fold
from ninelives.projections.stored.model import Paging
from ninelives.service.accounts.accounts import Role
from ninelives.service.rules.commands import Create
from tests.storage.world import unkeyed
from tests.support.http_games import UNHURRIED


def league(wired, size):
    """An app, and its players."""
    app, _ = wired.players.create_key(Role.APP, None)
    names = [f"Player {number}" for number in range(size)]
    return app, [wired.players.create_for_app(app, name, name, unkeyed(wired))[0] for name in names]


def dealt_rated(wired, app, seated):
    terms = Create((), len(seated), options=Options(**UNHURRIED), stakes=replace(NO_STAKES, rated=True))
    game_id = wired.lobbies.create_for_app(app, [each.id for each in seated], terms, unkeyed(wired)).state.id
    wired.lobbies.start(app, game_id, None, wired.clock.now_ms())
    return game_id


def rated(wired, app, seated):
    """The places are in seat order."""
    game_id = dealt_rated(wired, app, seated)
    for loser in seated[:0:-1]:
        wired.playing.concede(loser, game_id, wired.clock.now_ms())
    return game_id


def counted_from_records(wired, app_id):
    """Each player's rating and games, by openskill alone. It is for tables that an app seats: no cap."""
    model, skills, played = PlackettLuce(), {}, {}
    records = [wired.log.load(each).record for each in set(wired.log.game_ids(wired.meta.partitions))]
    for record in sorted(records, key=lambda each: (each["events"][-1]["at_ms"], each["game_id"])):
        state = fold(record["game_id"], record["events"])
        if state.terms.app_id == app_id and state.stakes.rated and state.winner is not None:
            if record["voided"]:
                continue
            ids, places = [each.id for each in state.players], [each.place for each in state.players]
            after = model.rate([[skills.get(each, model.rating())] for each in ids], ranks=places)
            skills |= {each: team[0] for each, team in zip(ids, after, strict=True)}
            played |= {each: played.get(each, 0) + 1 for each in ids}
    return {each: (round(1_000 + 40 * skill.ordinal()), played[each]) for each, skill in skills.items()}


def shown_ratings(wired, app_id):
    rows = wired.ratings.ranked(SimpleNamespace(app_id=app_id), Paging(None, 1_000)).items
    return {row["player_id"]: (row["rating"], row["played"]) for row in rows}
