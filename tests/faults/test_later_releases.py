"""What this release cannot read is told apart from damage, and so is a bug of its own."""

import pytest

from ninelives.events import game as ev
from ninelives.events.chain import EMPTY, entry_hash
from ninelives.events.signing import ReceiptKind
from ninelives.events.store.log import Due
from ninelives.events.store.stored_game import StoredGame
from ninelives.projections import reducer
from ninelives.service.accounts.accounts import Role
from ninelives.service.api.app import create_app
from tests.faults.staging import move, started

EDITS = {
    "rule set": (0, lambda entry: entry["data"].update(rules_version=99), "unavailable"),
    "random stream": (0, lambda entry: entry["data"].update(random_version=2), "unavailable"),
    "event type": (-1, lambda entry: entry.update(type="cat_herded"), "unavailable"),
    "event version": (-1, lambda entry: entry.update(v=9), "unavailable"),
    "missing field": (-1, lambda entry: entry["data"].pop("seat"), "game_damaged"),
}


def asked_for(wired, game_id):
    _, token = wired.players.create_key(Role.AUDITOR, None)
    client = create_app(wired).test_client()
    return client.get(f"/v1/games/{game_id}", headers={"Authorization": f"Bearer {token}"})


@pytest.mark.parametrize("edit", EDITS)
def test_a_signed_game_that_cannot_be_read(new_process, edit):
    wired, (place, change, code) = new_process(), EDITS[edit]
    entries, game_id, prev = wired.log.load(started(wired).id).events, "0" * 20, EMPTY.hash
    change(entries[place])
    for entry in entries:
        entry["hash"] = prev = entry_hash(game_id, prev, entry)
    receipt = wired.signer.sign(ReceiptKind.GAME, game_id, entries[-1])
    wired.log.install(
        StoredGame(game_id, entries, receipt, {"events": [], "receipt": None}, {}), Due(0, False)
    )

    reply = asked_for(wired, game_id)
    assert (reply.json["code"], "Retry-After" in reply.headers) == (code, code == "unavailable")


@pytest.mark.parametrize("bug", [KeyError, IndexError, ValueError, AssertionError])
def test_a_bug_in_the_reducer_is_not_damage(new_process, monkeypatch, bug):
    wired = new_process()
    state = move(wired, started(wired))

    def broken(*_):
        raise bug

    monkeypatch.setitem(reducer.STEPS, ev.CardDrawn, broken)
    assert asked_for(new_process(), state.id).json["code"] == "internal_error"
