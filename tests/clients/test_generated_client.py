import os
import random
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from tests.support.http_games import UNHURRIED

pytestmark = pytest.mark.slow


def test_a_client_from_a_stock_generator_plays_a_whole_game(service, tmp_path, monkeypatch):
    programs, spec = Path(sys.executable).parent, Path(__file__).parents[2] / "openapi.yaml"
    command = [programs / "openapi-python-client", "generate", "--meta", "none", "--fail-on-warning"]
    config = tmp_path / "generator.yaml"
    config.write_text("content_type_overrides: {application/x-ndjson: text/plain}")
    result = subprocess.run(
        [*command, "--config", config, "--path", spec, "--output-path", tmp_path / "generated"],
        env=os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    monkeypatch.syspath_prepend(tmp_path)
    generated, models = import_module("generated"), import_module("generated.models")
    connection = {"raise_on_unexpected_status": True, "httpx_args": {"trust_env": False}}

    def call(operation, client, *path, **arguments):
        return import_module(f"generated.api.{operation}").sync(*path, client=client, **arguments)

    def sign_up(name):
        made = call(
            "players.sign_up", generated.Client(service.url, **connection), body=models.PlayerName(name)
        )
        return generated.AuthenticatedClient(service.url, token=made.token, **connection)

    players, rng = [sign_up(f"Player {seat}") for seat in range(3)], random.Random(9)
    view = call(
        "lobbies.create_game", players[0], body=models.NewGame(options=models.OptionsInput(**UNHURRIED))
    ).view
    for guest in players[1:]:
        call("lobbies.join_game", guest, view.id, body=models.Invitation(view.invite_code))
    update = call("lobbies.start_game", players[0], view.id, body=models.Start())
    view, events = update.view, update.events
    stale = call("play.act", players[0], view.id, body=models.Action("draw", 1))
    assert (stale.code, stale.update.view.version) == ("stale_prompt", view.version)

    while view.status == "playing":
        player = players[rng.choice(view.prompt.waiting_for)]
        offer = rng.choice(call("play.get_view", player, view.id).you.actions)
        chosen = {name: rng.choice(values) for name, values in offer.choose.to_dict().items()}
        action = models.Action(offer.body.type_, offer.body.prompt, cards=offer.body.cards, **chosen)
        assert isinstance(call("play.act", player, view.id, body=action), models.Update)
        update = call("play.get_events", players[0], view.id, after=view.version, wait_ms=30_000)
        view, events = update.view, events + update.events

    assert [each.hash_ for each in events] == [
        each.hash_ for each in call("audit.get_record", players[0], view.id).events
    ]
    for event in events:
        typed = getattr(models, f"{event.type_.title().replace('_', '')}Data").from_dict(event.data.to_dict())
        assert typed.additional_properties == {}
    assert typed.winner == view.winner is not None
    assert call("audit.get_verdict", players[0], view.id).sound
    later = events[0].to_dict() | {"type": "kitten_imploded", "v": 2, "data": {"face_up": True}, "more": 1}
    assert models.Event.from_dict(later).type_ == "kitten_imploded"
