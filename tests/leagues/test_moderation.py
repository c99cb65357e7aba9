"""Blocks, reports, suspensions and locked names."""

from ninelives.service.accounts.accounts import MAX_TOKENS
from ninelives.service.api.schemas.webhooks import MESSAGES
from ninelives.service.moderation.reports import MAX_OPEN_REPORTS_EACH, REPORTS
from tests.clients.receiver import Receiver
from tests.leagues.nights import App, Night, code_of, finish, listed
from tests.support.client import fits
from tests.support.http_games import Match
from tests.support.waiting import wait_until


def block(player, other):
    assert player.send("PUT", f"/v1/me/blocks/{other.id}").status_code == 204


def quick_match(player, **body):
    return player.post("/v1/quick-match", body)["view"]["id"]


def test_a_block_keeps_two_players_apart_whoever_comes_first(service):
    ann, bo, cy = App(service).players(3)
    block(ann, bo)
    block(ann, bo)
    assert (listed(ann, "/v1/me/blocks"), listed(bo, "/v1/me/blocks")) == ([bo.id], [])
    assert quick_match(ann) != quick_match(bo)
    assert quick_match(bo, rated=True) != quick_match(ann, rated=True)

    lobby = Match.lobby([cy, ann])
    assert "block" not in bo.refused("POST", f"{lobby.path}/join", lobby.invite)["detail"]
    assert code_of(bo, "POST", f"{Night(ann, []).path}/join") == "forbidden"
    ann.delete(f"/v1/me/blocks/{bo.id}")
    assert len(bo.post(f"{lobby.path}/join", lobby.invite)["view"]["players"]) == 3
    assert code_of(ann, "PUT", f"/v1/me/blocks/{ann.id}") == "invalid_request"


def test_nobody_picks_their_opponents_or_drowns_a_block_by_blocking_the_field(service):
    app = App(service)
    pest, victim, *others = players = app.players(8)
    block(victim, pest)
    for other in others:
        block(pest, other)
    night = Night(app.key, players, rated=True)
    assert not any(pest in table.players and victim in table.players for table in night.start())
    app.key.post(f"{night.path}/cancel")
    seated = next(each for each in app.key.get(f"{night.path}/record")["events"] if "tables" in each["data"])
    apart = seated["secret"]["data"]["apart"]
    assert (len(apart), sorted([pest.id, victim.id]) in apart) == (4, True)


def test_a_report_reaches_the_app_and_staff_and_is_closed_once(service):
    app = App(service)
    ann, bo, cy = app.players(3)
    match, auditor = app.game([ann, bo]), app.staff("auditor")
    with Receiver() as receiver:
        app.key.post("/v1/app/webhooks", {"url": receiver.url, "events": ["report.opened"]})
        body, key = (
            {"player_id": bo.id, "game_id": match.id, "reason": "Rude name."},
            {"Idempotency-Key": "1"},
        )
        report = ann.post("/v1/reports", body, headers=key)
        assert ann.post("/v1/reports", body, headers=key) == report
        assert wait_until(lambda: receiver.accepted("report.opened"))[0]["report_id"] == report["id"]
        fits(MESSAGES["report.opened"], receiver.deliveries[0].message)
    assert code_of(cy, "POST", "/v1/reports", body) == "not_found"
    assert code_of(ann, "POST", "/v1/reports", body | {"player_id": cy.id}) == "invalid_request"
    assert app.key.get("/v1/reports")["items"] == auditor.get("/v1/reports")["items"] == [report]

    path = f"/v1/reports/{report['id']}/close"
    closed = auditor.post(path, {"outcome": "upheld"})
    assert (closed["closing"]["staff_id"], auditor.post(path, {"outcome": "upheld"})) == (auditor.id, closed)
    assert code_of(app.key, "POST", path, {"outcome": "rejected"}) == "already_ruled"
    assert (app.key.get("/v1/reports")["items"], app.key.get("/v1/reports", status="closed")["items"]) == (
        [],
        [closed],
    )

    for number in range(MAX_OPEN_REPORTS_EACH):
        ann.post("/v1/reports", body | {"reason": str(number)})
    assert code_of(ann, "POST", "/v1/reports", body) == "limit_reached"


def test_a_suspended_player_leaves_everything_and_comes_back_with_their_results(service):
    app = App(service)
    ann, bo, cy = app.players(3)
    finish(app.game([ann, bo], rated=True, label="l"))
    running, lobby, night = app.game([ann, bo, cy]), Match.lobby([bo, ann]), Night(cy, [ann])

    def ranked():
        queries = ("/v1/ratings", {}), ("/v1/standings", {}), ("/v1/standings", {"label": "l"})
        return [
            [(row["rank"], row["player_id"]) for row in bo.get(path, **query)["items"]]
            for path, query in queries
        ]

    wait_until(lambda: ranked() == [[(1, ann.id), (2, bo.id)]] * 3)
    with ann.stream("/v1/me") as stream:
        app.key.post(f"/v1/players/{ann.id}/suspend", {"reason": "Abuse."})
        assert next(each for each in stream if each.get("event") == "problem")["data"]["code"] == "suspended"
    problem = ann.refused("POST", "/v1/quick-match")
    assert (problem["status"], problem["detail"]) == (
        403,
        "You are suspended for good. The reason given: Abuse.",
    )
    assert (problem["until_ms"], problem["reason"]) == (None, "Abuse.")
    assert listed(app.key, "/v1/suspensions") == [ann.id]
    assert (ranked(), len(lobby.view()["players"]), night.read()["players"]) == ([[(1, bo.id)]] * 3, 1, 0)
    assert [each["data"]["staff_id"] for each in running.events(1) if each["type"] == "player_forfeited"] == [
        app.key.id
    ]

    # It now runs out by itself.
    operator, until_ms = service.key("operator", name="Desk"), service.wired.clock.now_ms() + 1_500
    shown = operator.post(f"/v1/players/{ann.id}/suspend", {"until_ms": until_ms})
    assert [(each["action"], each["staff_id"], each["until_ms"]) for each in shown["actions"]] == [
        ("suspended", app.key.id, None),
        ("suspended", operator.id, until_ms),
    ]
    wait_until(lambda: ranked() == [[(1, ann.id), (2, bo.id)]] * 3)
    assert ann.get("/v1/me")["id"] == ann.id

    operator.post(f"/v1/players/{ann.id}/suspend")
    assert operator.post(f"/v1/players/{ann.id}/reinstate")["suspension"] is None
    assert ranked() == [[(1, ann.id), (2, bo.id)]] * 3
    assert code_of(operator, "POST", f"/v1/players/{ann.id}/suspend", {"until_ms": 5}) == "invalid_request"


def test_an_apps_user_who_erases_themselves_is_still_suspended_and_listed(service):
    app = App(service)
    (ann,) = app.players(1)
    user = {"name": "Ann", "external_id": ann.get("/v1/me")["external_id"]}
    app.key.post(f"/v1/players/{ann.id}/suspend")
    ann.delete("/v1/me")
    player_id = app.key.post("/v1/app/players", user)["id"]
    again = service.client(app.key.post(f"/v1/app/players/{player_id}/tokens")["token"])
    assert (code_of(again, "GET", "/v1/me"), listed(app.key, "/v1/suspensions")) == ("suspended", [player_id])


def test_a_locked_name_is_changed_by_nobody_who_does_not_mean_to(service):
    app, operator = App(service), service.key("operator")
    (ann,) = app.players(1)
    operator.patch(f"/v1/players/{ann.id}", {"name": "Renamed", "name_locked": True, "reason": "Rude."})
    assert code_of(ann, "PATCH", "/v1/me", {"name": "Rude"}) == "forbidden"
    assert code_of(app.key, "PATCH", f"/v1/app/players/{ann.id}", {"name": "Rude"}) == "forbidden"
    # As a request would that had passed its check before the lock.
    service.wired.accounts.rename(ann.id, "Rude")
    assert [ann.get("/v1/me")[field] for field in ("name", "name_locked")] == ["Renamed", True]

    account = service.wired.accounts.fresh(ann.id)
    for _ in range(MAX_TOKENS - 1):
        service.wired.players.issue_token(account, None)
    assert code_of(ann, "POST", "/v1/me/tokens") == "limit_reached"

    shown = app.key.patch(f"/v1/players/{ann.id}", {"name_locked": False})
    assert (shown["name"], shown["actions"][0]["old_name"]) == ("Renamed", "Player 0")
    assert [(each["action"], each["staff_id"]) for each in shown["actions"]] == [
        ("renamed", operator.id),
        ("name_locked", operator.id),
        ("name_unlocked", app.key.id),
    ]
    assert ann.patch("/v1/me", {"name": "Ann"})["name"] == "Ann"


def test_erasure_reaches_all_of_it_even_for_a_suspended_player(service):
    app, wired = App(service), service.wired
    ann, bo = app.players(2)
    finish(app.game([ann, bo], rated=True))
    block(ann, bo)
    report = ann.post("/v1/reports", {"player_id": bo.id, "reason": "My own words."})
    wait_until(lambda: listed(bo, "/v1/ratings") == [ann.id, bo.id])
    night = Night(app.key, [ann, bo])
    bo.patch("/v1/me", {"name": "Innocent"})
    assert listed(app.key, "/v1/reports", "reported_name") == ["Player 1"]
    bo.delete("/v1/me")
    wait_until(lambda: b"Player 1" not in wired.store.call("HGET", REPORTS, report["id"]))
    wait_until(lambda: (listed(ann, "/v1/ratings"), night.read()["players"]) == ([ann.id], 1))

    app.key.post(f"/v1/players/{ann.id}/suspend", {"reason": "About them."})
    ann.delete("/v1/me")
    assert listed(app.key, "/v1/reports", "reason") == [""]
    wait_until(lambda: b"My own words" not in wired.store.call("HGET", REPORTS, report["id"]))
    assert (wired.blocks.held(ann.id), wired.moderation.actions_on(ann.id)) == ({}, [])


def test_an_app_cannot_seat_a_suspended_player(service):
    app = App(service)
    ann, bo = app.players(2)
    app.key.post(f"/v1/players/{bo.id}/suspend")
    problem = app.key.refused("POST", "/v1/app/games", {"player_ids": [ann.id, bo.id], "rated": True})
    assert problem["errors"] == [{"pointer": "/player_ids/1", "detail": "That player is suspended."}]
    app.key.post(f"/v1/players/{bo.id}/reinstate")
    assert app.game([ann, bo]).view()["status"] == "playing"
