import json

import pytest

from ninelives.service.cli.verify_tournament import verify_tournament
from tests.audit.records import run
from tests.storage.samples import SETS

SAVED = next(each / "saved" for each in SETS if each.name == "1.1")


def checked(tmp_path, change=lambda record: None):
    record = json.loads((SAVED / "tournament.json").read_text())
    change(record)
    (tmp_path / "cup.json").write_text(json.dumps(record, indent=2), encoding="utf-16")
    return run(verify_tournament, tmp_path / "cup.json", "--keys", SAVED / "keys.json")


def test_a_sound_record_gives_its_standings(tmp_path):
    result = checked(tmp_path)
    points = [line.split()[2] for line in result.output.splitlines()[1:]]
    assert (result.exit_code, points) == (0, ["12", "0", "0", "0"])


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        (lambda record: record["events"].pop(), 1, "does not end at its receipt"),
        (lambda record: record["events"][1].update(at_ms=1), 1, "event 2: its hash"),
        (lambda record: record["receipt"].update(signature="00"), 1, "not signed"),
        (lambda record: record.update(events=7), 1, "of the wrong kind"),
        (lambda record: record["events"][0].update(secret=None), 2, "until the tournament is over"),
        (lambda record: record["events"][5].update(secret=None), 2, "seating is not checked"),
        (lambda record: record.update(format="other"), 2, "not a tournament's record"),
    ],
)
def test_anything_else_is_named(tmp_path, change, status, words):
    result = checked(tmp_path, change)
    assert (result.exit_code, words in result.output) == (status, True), result.output
