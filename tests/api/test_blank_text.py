import pytest

from tests.support.http_games import Match

BLANKS = [
    "\u3164",
    "\u2800",
    "\uffa0 \u115f\u1160",
    "\u200d\ufe0f",
    "\u0301",
    "\u034f\u180e",
    "\U000e0041",
    "\U0001d159",
]
NAMES = [
    "Zoë",
    "e\u0301",
    "श्रद्धा",
    "\u0645\u06cc\u200c\u062e\u0648\u0627\u0647\u0645",
    "👩\u200d🚀",
    "❤\ufe0f",
    "🏴\U000e0067\U000e0062\U000e007f",
    "⠁⠀⠃",
    "한",
    "_",
]


@pytest.mark.parametrize("blank", BLANKS)
def test_text_that_draws_nothing_is_refused_wherever_a_person_must_read_it(service, blank):
    match, app = Match.started(service.players(2)), service.key("app")
    player = match.players[0]
    dispute = player.post(f"{match.path}/disputes", {"seq": 1, "reason": "Why?"})
    ruling = f"{match.path}/disputes/{dispute['id']}/ruling"
    for caller, method, path, body in [
        (service.client(), "POST", "/v1/players", {"name": blank}),
        (player, "PATCH", "/v1/me", {"name": blank}),
        (player, "POST", "/v1/me/tokens", {"name": blank}),
        (app, "POST", "/v1/app/players", {"name": blank, "external_id": "1"}),
        (player, "POST", f"{match.path}/disputes", {"seq": 1, "reason": f" \n{blank}"}),
        (service.key("auditor"), "POST", ruling, {"outcome": "rejected", "note": blank}),
    ]:
        assert "a character that shows" in caller.refused(method, path, body)["detail"]


def test_a_key_needs_a_name_that_shows(service):
    assert service.run("keys", "create", "--role", "auditor", "--name", "\u3164").returncode == 2


def test_real_names_pass(service):
    assert [service.player(name).get("/v1/me")["name"] for name in NAMES] == NAMES
