import json
from pathlib import Path

import rfc8785

from ninelives_client import Client
from tests.libraries.programs import ROOT, output_of
from tests.support.processes import clean_environ

VERIFY = """
const [key, signature, message] = process.argv.slice(1).map((hex) => Buffer.from(hex, "hex"));
const imported = await crypto.subtle.importKey("raw", key, "Ed25519", false, ["verify"]);
console.log(await crypto.subtle.verify("Ed25519", imported, signature, message));
"""


def test_the_library_in_node(service, node):
    output_of("node", Path(__file__).with_name("javascript.test.mjs"), env=clean_environ(SERVER=service.url))


def test_webcrypto_verifies_a_move_that_python_signed(service, node):
    """The server verifies WebCrypto's in every scenario."""
    with Client(service.url, service.player().token) as client:
        game = client.create_game()
    action, last = {"type": "draw", "prompt": 1}, game.events[-1]
    signed = client.moves.make(game.view, last, action)["signed"]
    head = {"kind": "ninelives-action/1", "game_id": game.id, "seq": last["seq"], "hash": last["hash"]}
    command = ["node", "--input-type=module", "-e", VERIFY, signed["public_key"], signed["signature"]]
    said = [
        output_of(*command, rfc8785.dumps(head | {"action": each}).hex())
        for each in (action, action | {"prompt": 2})
    ]
    assert said == ["true\n", "false\n"]


def test_every_file_that_is_linted_asks_for_its_types_to_be_checked():
    """TypeScript checks only those that ask, so that a new file may import an untyped one."""
    left_alone = json.loads((ROOT / "biome.json").read_text())["files"]["includes"]
    folders = json.loads((ROOT / "tsconfig.json").read_text())["include"]
    linted = [
        path
        for folder in folders
        for path in (ROOT / folder).rglob("*.*js")
        if "node_modules" not in path.parts and f"!{path.relative_to(ROOT)}" not in left_alone
    ]
    assert len(linted) > 10
    assert [path for path in linted if not path.read_text().startswith("// @ts-check\n")] == []
