"""The samples in the client guide and on the Python library's page, against a real server."""

import json
import re
from pathlib import Path

import pytest

from ninelives.events.actions import Action, ActionType, Answer
from ninelives.events.signed_moves import signed_message
from ninelives.service.api.schemas.games import Offer
from tests.support.client import fits


def samples(page, language):
    text = (Path(__file__).parents[2] / "docs" / page).read_text()
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_json_is_what_the_server_takes():
    offer, message = map(json.loads, samples("clients.md", "json"))
    fits(Offer, offer)
    assert json.loads(signed_message("…", 17, "…", Answer(Action(ActionType.DRAW, 17)))) == message


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("clients.md", r"Seat [01] won\.\n"),
        pytest.param("python.md", r"(won|lost)\n\['(won|lost)', '(won|lost)'\]\n", marks=pytest.mark.slow),
    ],
)
def test_the_python_plays_whole_games(service, capsys, monkeypatch, page, printed):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    exec("\n".join(samples(page, "python")).replace("http://127.0.0.1:8000", service.url), {})
    assert re.fullmatch(printed, capsys.readouterr().out)
