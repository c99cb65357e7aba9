"""The samples in docs/clients.md, against a real server."""

import json
import re
from pathlib import Path

import pytest
from cryptography.exceptions import InvalidSignature

from ninelives.service.api.schemas.games import Offer
from tests.support.client import fits
from tests.support.http_games import Match

GUIDE = (Path(__file__).parents[2] / "docs" / "clients.md").read_text()


def samples(language):
    return re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)


def test_the_json_fits_its_schemas():
    fits(Offer, json.loads(*samples("json")))


def test_the_chain_check_passes_a_real_game_and_catches_each_kind_of_change(service):
    exec(*samples("python"), defined := {})
    check, match = defined["check"], Match.started(service.players(2))
    keys = {each["key_id"]: each["public_key"] for each in service.client().get("/v1/signing-keys")["keys"]}
    prev = check(match.players[0].get(f"{match.path}/events"), None, keys)
    update = match.act(0, "draw")
    assert check(update, prev, keys) == update["events"][-1]["hash"]

    drawn, *rest = update["events"]
    for change in ({"at_ms": 1}, {"secret": drawn["secret"] | {"salt": "00"}}):
        with pytest.raises(ValueError):
            check(update | {"events": [drawn | change, *rest]}, prev, keys)
    with pytest.raises(InvalidSignature):
        check(update | {"receipt": update["receipt"] | {"seq": 1}}, prev, keys)
