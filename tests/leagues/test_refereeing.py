"""Organisers, forfeits, and disputes that referees open."""

from ninelives.projections.stored import game_lists
from ninelives.projections.stored.model import Page, Paging
from tests.leagues.nights import App, Night, check_in, code_of, finish, listed, void
from tests.storage.world_1_1 import notices
from tests.support.http_games import Match, types_of
from tests.support.waiting import wait_until

RULING = {"outcome": "upheld", "note": "So it was."}


def test_an_organiser_referees_every_table_but_their_own(service):
    organiser, *others = service.players(4)
    night = Night(organiser, [organiser, *others], table_size=2)
    theirs, own = sorted(map(check_in, night.start()), key=lambda table: organiser in table.players)
    opened = [
        next(each for each in table.players if each is not organiser).post(
            f"{table.path}/disputes", {"seq": 3, "reason": "r"}
        )
        for table in (own, theirs)
    ]
    told = [each for each in notices(service.wired, organiser.id) if each["type"] == "tournament_dispute"]
    assert [(each["tournament_id"], each["dispute_id"]) for each in told] == [(night.id, opened[1]["id"])]
    organiser.post(f"{theirs.path}/pause")

    def queue():
        return [
            (each["id"], each["game"]["status"]) for each in organiser.get(f"{night.path}/disputes")["items"]
        ]

    wait_until(lambda: queue() == [(opened[1]["id"], "paused")])
    # Not even a cursor tells of the dispute at their own table.
    page = organiser.get(f"{night.path}/disputes", limit=1)
    assert ([each["id"] for each in page["items"]], page["next_cursor"]) == ([opened[1]["id"]], None)
    for path, body in (
        ("pause", None),
        ("forfeit", {"seat": 0}),
        (f"disputes/{opened[0]['id']}/ruling", RULING),
    ):
        assert code_of(organiser, "POST", f"{own.path}/{path}", body) == "forbidden"

    update = organiser.post(f"{theirs.path}/forfeit", {"seat": 0})
    assert types_of(update["events"][-3:]) == ["game_resumed", "player_forfeited", "game_finished"]
    assert update["events"][-2]["data"]["staff_id"] == organiser.id
    assert organiser.post(f"{theirs.path}/forfeit", {"seat": 0})["receipt"] == update["receipt"]
    assert organiser.get(f"{theirs.path}/verdict")["sound"]
    statistics = f"/v1/players/{theirs.players[0].id}/statistics"
    assert wait_until(lambda: (now := organiser.get(statistics))["played"] and now)["conceded"] == 0


def test_a_result_is_voided_after_the_end_though_its_dispute_was_ruled_on_during_play(service):
    app = App(service)
    staff, match = app.staff("auditor"), app.game(app.players(2), label="league")
    dispute = match.players[1].post(f"{match.path}/disputes", {"seq": 3, "reason": "r"})
    ruling = f"{match.path}/disputes/{dispute['id']}/ruling"
    staff.post(ruling, RULING)
    finish(match)
    wait_until(lambda: listed(staff, "/v1/standings"))
    sequel = staff.post(ruling, RULING | {"void": True})
    assert (sequel["player_id"], sequel["staff_id"], sequel["seq"]) == (None, staff.id, 3)
    assert staff.post(ruling, RULING | {"void": True}) == sequel
    assert match.view()["voided"] and staff.get(f"{match.path}/verdict")["sound"]
    assert staff.get(f"{match.path}/disputes/{sequel['id']}")["event"]["seq"] == 3
    wait_until(lambda: not listed(staff, "/v1/standings"))
    for path, query in (("/v1/disputes", {"status": "ruled"}), (f"{match.path}/disputes", {})):
        assert listed(staff, path, "id", **query) == [dispute["id"], sequel["id"]]
        assert listed(staff, path, "id", **query, with_staff=False) == [dispute["id"]]
    assert staff.get("/v1/disputes", status="ruled", with_staff=False, limit=1)["next_cursor"] is None


def test_an_app_rules_on_its_own_games_and_sees_no_card_and_a_voiding_is_told_to_every_player(service):
    app = App(service)
    match = app.game(app.players(3))
    dispute = match.players[1].post(f"{match.path}/disputes", {"seq": 3, "reason": "r"})
    wait_until(lambda: listed(app.key, "/v1/disputes", "id") == [dispute["id"]])
    evidence = app.key.send("GET", f"{match.path}/disputes/{dispute['id']}")
    assert evidence.json()["secrets_withheld"] and '"hand"' not in evidence.text
    assert app.key.post(f"{match.path}/disputes/{dispute['id']}/ruling", RULING)["status"] == "upheld"
    voiding = void(app.key, finish(match))
    for player in match.players:
        last = notices(service.wired, player.id)[-1]
        assert (last["type"], last["game_id"], last["dispute_id"]) == ("game_voided", match.id, voiding["id"])


def test_in_a_game_of_version_1_the_same_complaint_is_reopened_to_void_it(service):
    match, staff = Match.started(service.players(2), rules_version=1), service.key("auditor")
    path, complainant = f"{match.path}/disputes", match.players[1]
    first, *_ = (complainant.post(path, {"seq": 3, "reason": f"Number {n}"}) for n in range(10))
    staff.post(f"{path}/{first['id']}/ruling", RULING)
    match.concede_to(0)
    sequel = staff.post(f"{path}/{first['id']}/ruling", RULING | {"void": True})
    assert (sequel["player_id"], sequel["reason"], sequel["seq"]) == (complainant.id, "Number 0", 3)
    assert match.view()["voided"] and staff.get(f"{match.path}/verdict")["sound"]
    assert {each["type"] for each in match.record()["annex"]["events"]} == {"dispute_opened", "dispute_ruled"}


def test_players_learn_of_a_referees_dispute_only_after_the_end(service):
    app = App(service)
    match = app.game(app.players(2))
    dispute = app.staff("auditor").post(f"{match.path}/disputes", {"seq": 3, "reason": "Seat 0 is slow."})
    assert listed(match.players[0], f"{match.path}/disputes", "id") == []
    app.key.post(f"{match.path}/forfeit", {"seat": 0})
    assert listed(match.players[0], f"{match.path}/disputes", "id") == [dispute["id"]]


def test_a_game_of_version_1_stays_one_that_the_first_verifier_accepts(service):
    match, operator = Match.started(service.players(2), rules_version=1), service.key("operator")
    for path, body in (("forfeit", {"seat": 0}), ("disputes", {"seq": 1, "reason": "r"})):
        assert "ules version 1" in operator.refused("POST", f"{match.path}/{path}", body)["detail"]


def test_an_erased_organisers_words_go_and_their_tournament_goes_on(service):
    organiser, *players = service.players(3)
    night, unstarted = Night(organiser, players), Night(organiser, players)
    (table,) = map(check_in, night.start())
    dispute = organiser.post(f"{table.path}/disputes", {"seq": 1, "reason": "Mine."})
    organiser.post(f"{table.path}/disputes/{dispute['id']}/ruling", RULING)
    organiser.delete("/v1/me")
    assert players[0].get(night.path)["name"] == ""
    wait_until(lambda: service.wired.log.annex(table.id)[1] == {})
    wait_until(lambda: players[0].get(unstarted.path)["status"] == "cancelled")
    assert service.wired.tournaments.repository.get(night.id).stored.name == ""
    finish(table)
    wait_until(lambda: players[0].get(night.path)["status"] == "finished")


def test_keys_create_confines_a_staff_key(service):
    app = App(service)
    token = service.run("keys", "create", "--role", "auditor", "--app", app.id).stdout.strip()
    me = service.client(token).get("/v1/me")
    assert (me["role"], me["app_id"]) == ("auditor", app.id)


def test_no_cursor_tells_one_app_when_another_played(service, monkeypatch):
    app, rival = App(service), App(service)
    ann, bo = app.players(2)
    for _ in range(2):
        app.game([ann, bo])
    wait_until(lambda: len(listed(app.key, "/v1/games", "id")) == 2)
    monkeypatch.setattr(game_lists, "MAX_SCANNED", 1)
    for owner_id in (ann.id, app.id):
        wanted = game_lists.GameFilter(player_id=owner_id, app_id=rival.id)
        assert service.wired.game_lists.games(wanted, Paging(None, 20)) == Page([], None)
