"""Tournaments, by the API."""

import copy
import csv
import io

import pytest

from ninelives.events.chain import EMPTY
from ninelives.events.sealing import seal
from ninelives.events.seeds import hash_of_seed
from ninelives.events.signing import ReceiptKind
from ninelives.service.api.schemas.webhooks import MESSAGES
from ninelives.service.leagues.tournaments import events as ev
from ninelives.service.leagues.tournaments.audit import audit
from tests.clients.receiver import Receiver
from tests.clients.test_player_streams import Ear
from tests.leagues.nights import App, Night, check_in, code_of, finish, listed, void
from tests.support.client import fits
from tests.support.http_games import UNHURRIED, at_once
from tests.support.pure_games import SIGNER
from tests.support.waiting import wait_until

NEW = {"name": "Night", "rounds": 1, "table_size": 4}
KEYS = {SIGNER.key_id: SIGNER.public_key}


def test_each_step_reaches_the_players_stream_and_the_apps_webhook(service):
    app = App(service)
    ann, bo, late = app.players(3)
    topics = [topic for topic in MESSAGES if topic.startswith("tournament.")]
    with Receiver() as receiver, ann.stream("/v1/me") as stream:
        app.key.post("/v1/app/webhooks", {"url": receiver.url, "events": [*topics, "seat.must_be_ready"]})
        ear, night = Ear(stream), Night(app.key, [ann, bo], rounds=2, rated=True, label="cup")
        ear.until(type="tournament_entered", tournament_id=night.id)
        (first,) = night.start()
        assert (
            ear.until(type="tournament_round")["game_id"] == first.id == ann.get(night.path)["you"]["game_id"]
        )
        night.players[late.id] = late
        app.key.post(f"{night.path}/join", {"player_id": late.id})
        finish(check_in(first))
        assert ear.until(type="tournament_round_closed")["points"] == 12 * (first.players[0] is ann)
        (second,) = night.tables(night.when(round=2))
        assert code_of(app.players(1)[0], "POST", f"{night.path}/join") == "not_in_lobby"

        # Nobody waits for a player who has withdrawn.
        late.post(f"{night.path}/withdraw")
        second.players.remove(late)
        wait_until(lambda: check_in(second).view()["status"] == "playing")
        finish(second)
        ear.until(type="tournament_finished")
        void(app.key, first)
        assert ear.until(type="tournament_corrected")["game_id"] == first.id
        assert night.points() == {second.players[0].id: 12, second.players[1].id: 6, late.id: 0}
        assert [second.view()[name] for name in ("rated", "label", "tournament_id")] == [
            True,
            "cup",
            night.id,
        ]
        assert app.key.get(night.path, round=1)["tables"][0]["ending"] == "voided"

        (voided,), (table,) = (each["tables"] for each in ann.get(f"{night.path}/rounds")["items"])
        assert (voided["ending"], voided["places"], voided["points"]) == ("voided", [], [])
        assert dict(zip(table["player_ids"], table["points"], strict=True)) == night.points()

        unstarted = Night(app.key, [])
        app.key.patch(unstarted.path, {"name": "Another"})
        app.key.post(f"{unstarted.path}/cancel")
        wait_until(lambda: all(map(receiver.accepted, topics)), "every type of message")
        assert [len(receiver.accepted(topic)) for topic in topics] == [3, 1, 2, 2, 1, 1, 1, 1, 1]
        assert len(receiver.accepted("seat.must_be_ready")) == 5
        for each in receiver.deliveries:
            fits(MESSAGES[each.message["type"]], each.message)


@pytest.mark.slow
def test_it_starts_by_the_clock_and_a_lone_player_wins_by_walkover(service):
    organiser, here, absent = service.players(3)
    starts_at_ms = service.wired.clock.now_ms() + 1_500
    night = Night(organiser, [here, absent], starts_at_ms=starts_at_ms, check_in_ms=2_500)
    (table,) = night.tables(night.when(round=1))
    assert here.post(f"{table.path}/join")["events"][0]["at_ms"] >= starts_at_ms
    rows = night.when(status="finished")["standings"]
    assert [(row["player_id"], row["points"]) for row in rows] == [(here.id, 12), (absent.id, 0)]
    assert code_of(absent, "POST", f"{table.path}/join") == "not_in_lobby"


def test_a_player_who_checks_in_and_closes_the_page_keeps_their_seat(service):
    organiser, *players = service.players(3)
    night = Night(organiser, players, options=UNHURRIED | {"choice_ms": 300})
    (table,) = night.start()
    gone, here = table.players
    gone.post(f"{table.path}/join", {"seed_hash": hash_of_seed("a" * 32)})
    assert here.post(f"{table.path}/join")["view"]["ready_check"]["waiting_for"] == [0]
    wait_until(lambda: table.view(1)["status"] == "playing")
    assert [each["data"]["seats"] for each in table.events(1) if each["type"] == "reveal_missed"] == [[0]]
    assert table.concede_to(0).players[0].get(f"{table.path}/verdict")["sound"]
    assert night.when(status="finished")["winner_id"] == gone.id


def test_a_crowd_joins_at_once_and_repeats_change_nothing(service):
    organiser, *players = service.players(13)
    night = Night(organiser, [], table_size=5)
    assert code_of(organiser, "POST", f"{night.path}/start") == "not_enough_players"
    at_once(*(lambda player=player: night.enter(player) for player in players * 2))
    first, second = at_once(night.start, night.start)
    assert [each.id for each in first] == [each.id for each in second]
    assert ([len(each.players) for each in first], night.read()["version"]) == ([4, 4, 4], 1 + 12 + 2)

    check_in(first[0])
    for _ in range(2):
        assert organiser.post(f"{night.path}/cancel")["cancel_reason"] == "organiser"
    wait_until(lambda: {each.view()["status"] for each in first} == {"cancelled"})
    assert organiser.get(f"{first[0].path}/verdict")["sound"]


def test_public_standings_need_no_token_and_names_stay_text_in_the_csv(service):
    app, anyone = App(service), service.client()
    organiser, ann, bo = app.players(3)
    ann.patch("/v1/me", {"name": '=SUM(1,"2")'})
    public, private = Night(organiser, [ann, bo], visibility="public"), Night(organiser, [ann])
    sheet = anyone.send("GET", f"{public.path}/standings.csv").text
    assert sheet[0] == "\ufeff"
    rows = list(csv.DictReader(io.StringIO(sheet[1:])))
    assert [row["player_id"] for row in rows] == [
        row["player_id"] for row in anyone.get(public.path)["standings"]
    ]
    assert {row["name"] for row in rows} == {"'" + '=SUM(1,"2")', "Player 2"}
    assert code_of(anyone, "GET", f"{private.path}/standings.csv") == "not_found"
    assert (
        listed(bo, "/v1/tournaments", "id") == listed(bo, "/v1/tournaments", "id", mine=True) == [public.id]
    )
    assert listed(ann, "/v1/tournaments", "id", mine=True) == [private.id, public.id]
    assert code_of(service.player(), "POST", f"{public.path}/join") == "forbidden"


@pytest.mark.parametrize(
    "wrong",
    [
        {"rounds": 0},
        {"table_size": 6},
        {"name": " "},
        {"rated": True},
        {"label": "x"},
        {"starts_at_ms": 1_800_000_000},
    ],
    ids=str,
)
def test_bad_terms_are_refused_by_name(service, wrong):
    problem = service.player().refused("POST", "/v1/tournaments", NEW | wrong)
    assert [each["pointer"] for each in problem["errors"]] == [f"/{name}" for name in wrong]


def test_a_removed_player_stays_out_and_one_who_left_may_come_back(service):
    organiser, ann, bo = service.players(3)
    night = Night(organiser, [ann, bo])
    assert code_of(ann, "POST", f"{night.path}/withdraw", {"player_id": bo.id}) == "forbidden"
    ann.post(f"{night.path}/withdraw")
    assert organiser.post(f"{night.path}/withdraw", {"player_id": bo.id})["standings"] == []
    assert (night.enter(ann)["players"], code_of(bo, "POST", f"{night.path}/join")) == (1, "forbidden")


def test_a_player_who_is_removed_in_mid_game_forfeits_at_once(service):
    organiser, *players = service.players(3)
    night = Night(organiser, players)
    (table,) = map(check_in, night.start())
    cheat, honest = table.players
    organiser.post(f"{night.path}/withdraw", {"player_id": cheat.id})
    assert (table.view()["winner"], organiser.get(f"{table.path}/verdict")["sound"]) == (1, True)
    assert night.when(status="finished")["winner_id"] == honest.id
    assert cheat.get(night.path)["you"]["removed"]

    service.key("operator").post(f"/v1/players/{honest.id}/suspend")
    marks = [(True, False), (False, True)]
    wait_until(lambda: [(each["suspended"], each["removed"]) for each in night.read()["standings"]] == marks)


def test_the_organiser_corrects_the_name_and_the_start_until_it_has_started(service):
    organiser, ann, bo = service.players(3)
    night, starts_at_ms = Night(organiser, [ann, bo]), service.wired.clock.now_ms() + 3_600_000
    change = {"name": "Zoë's night", "starts_at_ms": starts_at_ms}
    with ann.stream("/v1/me") as stream:
        changed = organiser.patch(night.path, change)
        assert Ear(stream).until(type="tournament_changed")["starts_at_ms"] == starts_at_ms
    assert change.items() <= changed.items() and organiser.patch(night.path, change) == changed
    assert organiser.patch(night.path, {"name": "Night"})["next_round_ms"] == starts_at_ms
    assert code_of(organiser, "PATCH", night.path, {"name": "Past", "starts_at_ms": 5}) == "invalid_request"
    night.start()
    assert code_of(organiser, "PATCH", night.path, {"name": "Late"}) == "not_in_lobby"
    assert organiser.post(f"{night.path}/cancel")["name"] == "Night"
    record = ann.get(f"{night.path}/record")
    assert (record["public_keys"], audit(record, KEYS).unchecked) == ([SIGNER.public_key], [])


def test_the_seating_can_be_audited_at_the_end_and_shows_no_player_a_block(service):
    app = App(service)
    players = app.players(4)
    players[0].send("PUT", f"/v1/me/blocks/{players[1].id}")
    night = Night(app.key, players, table_size=2)
    tables = night.start()
    assert not any({players[0], players[1]} == set(table.players) for table in tables)
    assert not any(event["secret"] for event in app.key.get(f"{night.path}/record")["events"])
    app.key.post(f"{night.path}/cancel")
    record = app.key.get(f"{night.path}/record")
    assert (audit(record, KEYS).unchecked, audit(players[1].get(f"{night.path}/record"), KEYS).unchecked) == (
        [],
        [1],
    )

    # Even the holder of the signing key cannot pass off other tables.
    events = copy.deepcopy(record["events"][:6])
    events[5]["data"]["tables"].reverse()
    forged = seal(night.id, EMPTY, [(each["at_ms"], ev.TOURNAMENT.decode(each)) for each in events], bytes)
    receipt = SIGNER.sign(ReceiptKind.TOURNAMENT, night.id, forged[-1])
    with pytest.raises(ValueError, match="round 1 are not those that the seed gives"):
        audit(record | {"events": forged, "receipt": receipt}, KEYS)
