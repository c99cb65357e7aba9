import json
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

from ninelives.events.base import stored_fields
from ninelives.events.cards import Card
from ninelives.events.codec import ANNEX, GAME
from ninelives.service.api.schemas.catalogue import Catalogue
from ninelives.service.audit.saved_files import records_in
from ninelives.service.audit.sentences import FORMATS, sentence
from ninelives.service.refusals import Code
from ninelives.service.rules.catalogue import catalogue
from tests.audit.records import FIXTURES, FIXTURES_2
from tests.events.samples import published

PAGE = (Path(__file__).parents[2] / "docs" / "catalogue.md").read_text()
KINDS = GAME.types | ANNEX.types
# As `replay` has them.
JS_FORMATS = """
const name = (id) => catalogue.cards.find((card) => card.id === id).name;
const plural = (noun) => (items) => `${noun}${items.length > 1 ? "s" : ""} ${items.join(", ")}`;
const copies = (cards, id) => cards.filter((card) => card === id).length;
const formats = {
  seat: (seat) => `seat ${seat}`, seats: plural("seat"), staff: (id) => `staff ${id}`,
  player: (id) => `the player ${id}`, players: plural("the player"),
  card: name, cards: (cards) => cards.map(name).join(", "),
  hand: (cards) =>
    [...new Set(cards)].map((id) => `${name(id)} x${copies(cards, id)}`.replace(/ x1$/, "")).join(", "),
  duration: (ms) => (Math.abs(ms) < 1000 ? `${ms} ms` : `${(ms / 1000).toLocaleString("en-US")} s`),
};
"""


@cache
def entries():
    """Real and made-up events of every type, with their secrets and without."""
    paths = [path for folder in (FIXTURES, FIXTURES_2) for path in folder.glob("*.gz")]
    found = [sample["entry"] for sample in published()]
    for _, record in (each for path in paths for each in records_in(str(path))):
        found += record["events"] + record["annex"]["events"]
    return found + [entry | {"secret": None} for entry in found if entry["secret"]]


def test_it_has_every_card_event_and_error():
    reply = json.loads(json.dumps(catalogue()))
    assert Catalogue().validate(reply) == {}
    assert [card["id"] for card in reply["cards"]] == list(Card)
    assert sum(card["copies"] for card in reply["cards"]) == 56
    assert {event["type"] for event in reply["events"]} == set(KINDS)
    assert {error["code"] for error in reply["errors"]} == set(Code)


@pytest.mark.parametrize("event", catalogue()["events"], ids=lambda event: event["type"])
def test_a_template_names_only_its_own_slots_its_events_fields_and_documented_formats(event):
    texts = [event["text"], *(variant["text"] for variant in event["variants"])]
    used = re.findall(r"\{([^}:]*):?([^}]*)\}", " ".join(texts))
    assert {name for name, form in used if not form} == {variant["slot"] for variant in event["variants"]}
    paths = [name for name, form in used if form] + [
        path for each in event["variants"] for path in each["when"]
    ]
    fields = {field.name for field in stored_fields(KINDS[event["type"]])}
    assert {path.split(".")[0].replace("time_ms", "deadline_ms") for path in paths} <= fields
    assert all(form in FORMATS and f"`{form}`" in PAGE for _, form in used if form)


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_the_pages_javascript_tells_each_event_as_replay_does():
    script = (
        'const [catalogue, events] = JSON.parse(require("fs").readFileSync(0, "utf8"));'
        + JS_FORMATS
        + re.search(r"```js\n(.*?)```", PAGE, re.S)[1]
        + "console.log(JSON.stringify(events.map((event) => tell(event, catalogue, formats))));"
    )
    given = json.dumps([catalogue(), entries()])
    done = subprocess.run(["node", "-e", script], input=given, capture_output=True, text=True, check=True)
    told = [text[0].upper() + text[1:] for text in json.loads(done.stdout)]
    assert told == list(map(sentence, entries()))
    assert not re.search(r"None|null|[{}]|  ", " ".join(told))
