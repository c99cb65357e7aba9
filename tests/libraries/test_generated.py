"""Clients from stock generators, unedited, against the real server. docs/platforms.md says what they need."""

import json
import os
import random
import shutil
import sys
from importlib import import_module
from pathlib import Path

import pytest

from tests.libraries.programs import ROOT, output_of, require
from tests.support.http_games import UNHURRIED
from tests.support.processes import clean_environ

pytestmark = pytest.mark.slow
SPEC, PROGRAMS = ROOT / "openapi.yaml", Path(__file__).with_name("generated")
GSON = Path("/usr/share/java/gson.jar")
KINDS = {"draw", "play1", "favor", "play2", "play3", "nope", "allow", "give", "place_kitten", "concede"}


def generate(language, folder, *options):
    output_of("openapi-generator-cli", "generate", "-i", SPEC, "-g", language, "-o", folder, *options)


def test_the_dart_client_sends_every_kind_of_action(service, tmp_path):
    require("openapi-generator-cli", "dart", in_ci=False)
    generate("dart", tmp_path)
    roots = {each.stem: each.parent for each in PROGRAMS.glob("stand_ins/*")} | {"openapi": tmp_path / "lib"}
    for name, root in roots.items():
        shutil.copytree(root, tmp_path / "packages" / name)
    packages = [{"name": name, "rootUri": f"packages/{name}/"} for name in roots]
    (config := tmp_path / "packages.json").write_text(json.dumps({"configVersion": 2, "packages": packages}))
    dart = ["dart", "--enable-asserts", f"--packages={config}"]
    assert set(output_of(*dart, PROGRAMS / "play.dart", service.url, len(KINDS)).split()) == KINDS


@pytest.mark.timeout(600)
def test_the_kotlin_models_make_every_kind_of_action(service, tmp_path):
    require("openapi-generator-cli", "kotlinc", "kotlin", in_ci=False)
    if not GSON.exists():
        pytest.skip("needs Debian's libgoogle-gson-java")
    generate("kotlin", tmp_path, "--additional-properties", "serializationLibrary=gson")
    [models] = tmp_path.glob("src/main/**/models")
    output_of("kotlinc", "-J-Xmx2g", "-cp", GSON, "-d", tmp_path / "classes", models, PROGRAMS / "Play.kt")
    path = os.pathsep.join(map(str, (GSON, tmp_path / "classes")))
    assert set(output_of("kotlin", "-cp", path, "PlayKt", service.url, len(KINDS)).split()) == KINDS


def test_the_python_client_plays_a_whole_game(service, tmp_path, monkeypatch):
    programs, config = Path(sys.executable).parent, tmp_path / "generator.yaml"
    config.write_text("content_type_overrides: {application/x-ndjson: text/plain}")
    command = [programs / "openapi-python-client", "generate", "--meta", "none", "--fail-on-warning"]
    command += ["--config", config, "--path", SPEC, "--output-path", tmp_path / "generated"]
    output_of(*command, env=clean_environ(PATH=f"{programs}{os.pathsep}{os.environ['PATH']}"))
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
