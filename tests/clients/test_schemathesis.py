"""Generated requests, fit and unfit, from callers of every role and against real games."""

import random
from collections import defaultdict
from pathlib import Path

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from ninelives.events.seeds import hash_of_seed
from tests.clients.steps import app_game, app_player, app_players
from tests.leagues.nights import Night
from tests.support.client import random_action
from tests.support.http_games import Match
from tests.support.processes import running_service

pytestmark = pytest.mark.slow
SEED, EXAMPLES = 1, 15
READY = {"seed": "a" * 32, "next_seed_hash": "b" * 64}
# Nothing is ever sent to it: its app has no reports.
NOWHERE = "http://127.0.0.1:9/hook"
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
# The server would look up and call a generated URL. test_webhooks.py covers that route.
# A player's stream never ends, so it has no whole reply to check. test_player_streams.py checks each event.
LEFT_OUT = ("create_webhook", "stream_my_games")


@pytest.fixture(scope="module")
def own_service(tmp_path_factory):
    with running_service(
        tmp_path_factory.mktemp("schemathesis"), max_open_games=10_000, webhooks_allow_private="on"
    ) as service:
        yield service
        assert '"level": "error"' not in service.logs()


class World:
    """Real ids and callers for one operation. What it can erase or revoke is made for the purpose."""

    def __init__(self, service, operation):
        self.operation, self.rng = operation, random.Random(f"{SEED} {operation}")
        self.app, self.staff = service.key("app"), service.key("operator", live=True)
        self.players, self.spare = app_players(self.app, 3), app_player(self.app)
        self.callers = [*self.players[:2], self.app, self.staff, service.key("auditor"), service.player()]
        self.running, self.ended = (
            app_game(self.app, self.players),
            app_game(self.app, self.players).concede_to(0),
        )
        # After the deals, which would unseat its guests.
        self.lobby = Match.lobby(self.players, "public")
        self.dispute = self.players[0].post(f"{self.ended.path}/disputes", {"seq": 1, "reason": "Why?"})
        self.ids = {}
        if "tournament" in operation:
            self.ids["tournament_id"] = Night(self.players[0], self.players).id
        if operation == "close_report":
            self.ids["report_id"] = self.players[0].post("/v1/reports", self.a_report)["id"]
        if operation == "enable_webhook":
            self.ids["webhook_id"] = self.app.post(
                "/v1/app/webhooks", {"url": NOWHERE, "events": ["report.opened"]}
            )["id"]
        if operation == "forfeit_seat":
            body = {"player_ids": [each.id for each in self.players], "start": True, "rules_version": 2}
            self.running = Match(self.players, self.app.post("/v1/app/games", body)["view"])
        if operation == "answer_ready_check":
            self.lobby = Match.lobby(self.players, ready_check=True)
            self.players[0].post(f"{self.lobby.path}/seed", {"seed_hash": hash_of_seed(READY["seed"])})
            self.players[0].post(f"{self.lobby.path}/start")
        if operation == "get_tile":
            self.ids["name"] = "entries/000.p/1"
        if operation == "resume_game":
            self.staff.post(f"{self.running.path}/pause")
        if operation == "get_rematch":
            self.players[0].post(f"{self.ended.path}/rematch")

    @property
    def a_report(self):
        return {"player_id": self.spare.id, "reason": "Why?"}

    def aim(self, case, match, caller, plain):
        """Gives the token to send it with."""
        real = {
            "game_id": match.id,
            "player_id": self.players[2].id if "game_id" in case.path else self.spare.id,
            "dispute_id": self.dispute["id"],
            **self.ids,
        }
        for name in case.path_parameters or ():
            if name in real and (plain or self.rng.random() < 0.8):
                case.path_parameters[name] = real[name]
        if self.operation == "erase_me" and caller.get("/v1/me")["role"] == "player":
            return app_player(self.app).token
        if self.operation == "stream_game":
            # This one ends by itself.
            case.path_parameters["game_id"] = self.ended.id
        if self.operation == "get_events" and "wait_ms" in (case.query or {}):
            case.query["wait_ms"] = shortened(case.query["wait_ms"])
        return caller.token

    def fit_body(self):
        """For the routes whose bodies must name real things."""
        match self.operation:
            case "act":
                view = self.running.view()
                return random_action(view, self.rng) if view["you"]["actions"] else None
            case "create_app_game":
                return {"player_ids": [each.id for each in self.players]}
            case "find_game_by_invite":
                return self.lobby.invite
            case "open_dispute":
                return {"seq": 1, "reason": "Why?"}
            case "report_player":
                return self.a_report
            case "create_tournament":
                return {"name": "Night", "rounds": 1, "table_size": 4}
            case "forfeit_seat":
                return {"seat": 0}
            case "answer_ready_check":
                return READY
            case "add_seed":
                return {"seed": READY["seed"]}
            case "sign_in":
                return {"code": self.spare.post("/v1/me/sign-in-codes")["code"]}
            case (
                "create_game"
                | "quick_match"
                | "start_game"
                | "suspend_player"
                | "join_tournament"
                | "withdraw_from_tournament"
            ):
                return {}


def shortened(wait_ms):
    if isinstance(wait_ms, list):
        return [shortened(each) for each in wait_ms]
    return 5 if str(wait_ms).isdecimal() and int(wait_ms) <= 30_000 else wait_ms


def generated_cases(operation, mode):
    cases = []

    @seed(SEED)
    @settings(
        max_examples=EXAMPLES,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(generation_mode=mode))
    def collect(case):
        cases.append(case)

    collect()
    return cases


@pytest.mark.timeout(900)
def test_no_request_gets_a_5xx_or_a_reply_that_breaks_the_spec(own_service):
    schema = schemathesis.openapi.from_path(Path(__file__).parents[2] / "openapi.yaml")
    schema.config.generation.update(with_security_parameters=False)
    operations = {each.ok().definition.raw["operationId"]: each.ok() for each in schema.get_all_operations()}
    for name in LEFT_OUT:
        del operations[name]
    statuses, session = defaultdict(list), requests.Session()
    session.trust_env = False

    def send(world, case, match, caller, plain=False):
        headers = {"Authorization": f"Bearer {world.aim(case, match, caller, plain)}"}
        response = case.call(own_service.url, session, headers, timeout=60, allow_redirects=False)
        case.validate_response(response, checks=CHECKS)
        statuses[world.operation].append(response.status_code)

    for name, operation in operations.items():
        world = World(own_service, name)
        fit = generated_cases(operation, GenerationMode.POSITIVE)
        takes_input = operation.query or operation.body
        unfit = generated_cases(operation, GenerationMode.NEGATIVE) if takes_input else []
        matches = [world.lobby, world.running, world.ended] if "game_id" in operation.path else [world.ended]
        # First the plainest request from every caller to every game, so that each success is seen too.
        for caller in world.callers:
            for match in matches:
                body = world.fit_body()
                plain = operation.Case(path_parameters=dict(fit[0].path_parameters or {}))
                plain.body, plain.media_type = (
                    (fit[0].body if body is None else body),
                    fit[0].media_type or "application/json",
                )
                send(world, plain, match, caller, plain=True)
        for case in fit + unfit:
            send(world, case, world.rng.choice(matches), world.rng.choice(world.callers))
        assert all(each.get("/v1/me") for each in world.callers)

    print(f"{sum(map(len, statuses.values()))} requests to {len(statuses)} operations")
    assert [name for name in operations if min(statuses[name]) >= 300] == []
