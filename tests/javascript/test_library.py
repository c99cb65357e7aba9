import json
import subprocess
from pathlib import Path

from tests.support.processes import clean_environ

ROOT = Path(__file__).parents[2]


def test_the_library_in_node(service):
    command = ["node", "--test", Path(__file__).with_name("library.test.mjs")]
    done = subprocess.run(command, env=clean_environ(SERVER=service.url), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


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
