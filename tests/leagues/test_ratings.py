"""Rated tables, ratings, and filtered standings."""

import random
from functools import partial

import pytest

from ninelives.events.actions import Answer
from ninelives.events.terms import Entrant
from ninelives.projections.stored.daily_cap import MAX_SAME_TABLE_A_DAY
from ninelives.projections.view import public_view, view
from ninelives.projections.visibility import Viewer
from ninelives.service.leagues.ratings.skills import Skill, after_game
from ninelives.service.rules import commands as do
from ninelives.service.rules.bot import choose
from ninelives.service.rules.decide import decide
from ninelives.service.rules.lobby import create
from ninelives.service.rules.offers import offered_actions
from tests.leagues.nights import App, code_of, finish, listed, void
from tests.ledger.ratings import counted_from_records, shown_ratings
from tests.support.client import Client
from tests.support.http_games import Match, at_once
from tests.support.pure_games import random_action
from tests.support.waiting import wait_until


def rated_quick_match(players, **body):
    views = [each.post("/v1/quick-match", {"rated": True, **body})["view"] for each in players]
    return Match(players, views[-1])


def history(player):
    return player.get(f"/v1/players/{player.id}/rating/history", limit=100)["items"]


def ratings(caller):
    return caller.get("/v1/ratings", limit=100)["items"]


def test_nobody_chooses_or_runs_a_rated_quick_match_and_leaving_it_is_a_loss(service):
    ann, bo, cy, friend = App(service).players(4)
    table = rated_quick_match([ann, bo], max_players=3)
    assert (table.view()["host"], table.view()["rated"]) == (None, True)
    for method, path in (("POST", "bots"), ("POST", "start"), ("DELETE", f"players/{bo.id}")):
        assert code_of(ann, method, f"{table.path}/{path}") == "forbidden"
    assert code_of(friend, "POST", f"{table.path}/join", table.invite) == "forbidden"
    casual = friend.post("/v1/quick-match", {"max_players": 3})["view"]["id"]
    assert wait_until(lambda: listed(cy, "/v1/lobbies", "id")) == [casual] != [table.id]

    table.players.append(cy)
    assert rated_quick_match([cy], max_players=3).id == table.id
    rows = wait_until(partial(ratings, finish(table).players[0]))
    assert [(row["rank"], row["player_id"], row["provisional"]) for row in rows] == [
        (rank, each.id, True) for rank, each in enumerate(table.players, 1)
    ]
    assert cy.get(f"/v1/players/{cy.id}/rating") == rows[2]
    assert [(each["place"], each["change"]) for each in history(cy)] == [(3, rows[2]["rating"] - 1_000)]
    assert rows[2]["rating"] < 1_000 < rows[0]["rating"]
    assert friend.get(f"/v1/players/{friend.id}/rating")["rank"] is None
    assert code_of(ann, "GET", f"/v1/players/{cy.id}/rating/history") == "forbidden"
    assert not ann.post(f"{table.path}/rematch")["view"]["rated"]


def test_a_second_account_cannot_feed_a_rating(service):
    pair = App(service).players(2)
    finish(Match.started(pair))
    for _ in range(MAX_SAME_TABLE_A_DAY + 2):
        finish(rated_quick_match(pair))
    games = wait_until(lambda: len(games := history(pair[0])) == MAX_SAME_TABLE_A_DAY + 2 and games)
    days = [each["ended_ms"] // 86_400_000 for each in games[::-1]]
    fresh = [days[:number].count(day) < MAX_SAME_TABLE_A_DAY for number, day in enumerate(days)]
    assert [(each["counted"], each["change"] > 0) for each in games[::-1]] == list(
        zip(fresh, fresh, strict=True)
    )
    path = f"/v1/players/{pair[0].id}/rating/history"
    assert pair[0].get(path, cursor=pair[0].get(path, limit=3)["next_cursor"])["items"] == games[3:]
    assert code_of(pair[0], "POST", "/v1/games", {"rated": True}) == "invalid_request"


def test_standings_are_filtered_by_label_and_time(service):
    app = App(service)
    ann, bo, cy = app.players(3)
    finish(app.game([ann, bo], label="spring"))
    middle_ms = finish(app.game([cy, bo], label="spring")).events()[-1]["at_ms"] + 1
    last = finish(app.game([bo, ann]))
    wait_until(lambda: last.id in listed(app.key, "/v1/games", "id", status="finished"))

    def rows(**query):
        return sorted(
            (row["rank"], row["won"], row["played"]) for row in ann.get("/v1/standings", **query)["items"]
        )

    assert rows(label="spring") == rows(until_ms=middle_ms) == [(1, 1, 1), (1, 1, 1), (3, 0, 2)]
    assert (listed(ann, "/v1/standings", since_ms=middle_ms), rows(label="autumn")) == ([bo.id, ann.id], [])
    assert len(listed(app.key, "/v1/games", "id", label="spring")) == 2
    for order in ("wins", "played"):
        first = ann.get("/v1/standings", since_ms=0, order=order, limit=2)
        rest = ann.get("/v1/standings", since_ms=0, order=order, cursor=first["next_cursor"])
        assert first["items"] + rest["items"] == ann.get("/v1/standings", order=order)["items"]
    assert ann.id not in listed(service.player(), "/v1/standings", since_ms=middle_ms, limit=100)


@pytest.mark.slow
def test_live_ratings_equal_those_after_a_rebuild_and_after_a_restore(new_service, tmp_path):
    service, rng = new_service(webs=2, workers=2), random.Random(2)
    app = App(service)
    players, staff, games = app.players(8), app.staff("operator"), []
    for wave in range(4):
        # They share players, so the order in which they end matters.
        some = [app.game(rng.sample(players, 2), rated=True) for _ in range(12)]
        at_once(
            *(
                partial(each.players[1].on(rng.choice(service.webs)).post, f"{each.path}/concede")
                for each in some
            )
        )
        games += some
        void(staff, games[wave * 5])
    staff.post(f"/v1/players/{players[0].id}/suspend")
    assert len({each.id[:3] for each in games}) > 4

    def everything(caller):
        paths = ["/v1/ratings", *(f"/v1/players/{each.id}/rating/history" for each in players)]
        return [caller.get(path, limit=100) for path in paths]

    expected = counted_from_records(service.wired, app.id)
    del expected[players[0].id]
    wait_until(lambda: shown_ratings(service.wired, app.id) == expected)
    live = everything(staff)
    assert {row["provisional"] for row in live[0]["items"]} == {True, False}
    assert service.run("projections", "rebuild").returncode == 0
    assert everything(staff) == live

    assert service.run("backup", tmp_path / "backup").returncode == 0
    restored = new_service(workers=0)
    assert restored.run("restore", tmp_path / "backup").returncode == 0
    assert everything(Client(restored.url, staff.token)) == live


def bots_game(rng, blunders):
    """Each seat plays as the bot does, but for its share of random moves. Gives the places."""
    entrants = tuple(Entrant(f"seat{seat}") for seat in range(len(blunders)))
    state = create(
        "game", rng.randbytes(32).hex(), do.Create(entrants, len(entrants), auto_start=True), 0
    ).state
    while not state.over:
        seat = state.prompt.waiting_for[0]
        if rng.random() < blunders[seat]:
            action = random_action(rng, state, seat)
        else:
            action = choose(
                view(public_view(state, {}, False), state, Viewer(seat), offered_actions, 0), rng.randrange
            )
        state = decide(state, do.Act(seat, Answer(action)), 0, 0).state
    return [player.place for player in state.players]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_ratings_recover_the_order_of_bots_of_differing_skill(seed):
    rng, best_first = random.Random(seed), [0, 0.15, 0.4, 1]
    skills = dict.fromkeys(best_first, Skill())
    for _ in range(800):
        table = rng.sample(best_first, rng.randint(2, 4))
        skills |= zip(table, after_game([skills[each] for each in table], bots_game(rng, table)), strict=True)
    assert sorted(skills, key=lambda each: -skills[each].rating) == best_first, skills
