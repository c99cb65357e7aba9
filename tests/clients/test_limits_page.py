import re
from functools import reduce
from importlib import import_module
from operator import getitem
from pathlib import Path

from gunicorn.config import Config

from ninelives.service.settings import VARIABLES

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "limits.md").read_text()
ROWS = re.findall(r"^\| [^|]+ \| ([^|]+) \|[^|]*\| `(\S+)` \|$", PAGE, re.MULTILINE)
# As `stem.NAME`, each with its module.
CONSTANTS = {
    f"{path.stem}.{name}": ".".join(("ninelives", *path.relative_to(ROOT).with_suffix("").parts))
    for folder in ("events", "projections", "service")
    for path in (ROOT / folder).rglob("*.py")
    for names in re.findall(r"^([A-Z_][A-Z_0-9, ]*) = ", path.read_text(), re.MULTILINE)
    for name in names.split(", ")
}
MILLISECONDS = {"ms": 1, "s": 1_000, "minute": 60_000, "hour": 3_600_000, "day": 86_400_000}
SIZES = {"": 1, "character": 1, "byte": 1, "KiB": 2**10, "MiB": 2**20}
# The width of a time in an index, which lasts until the year 2527.
NOT_A_LIMIT = {"generation.MAX_TIME_MS"}


def in_code(source):
    if source in VARIABLES:
        return VARIABLES[source].default
    stem, name, *keys = source.split(".")
    if stem == "gunicorn":
        return getattr(Config(), name)
    return reduce(getitem, keys, getattr(import_module(CONSTANTS[f"{stem}.{name}"]), name))


def on_page(value, source):
    digits, _, unit = value.partition(" ")
    number, unit = int(digits.replace(",", "")), unit if unit in MILLISECONDS else unit.removesuffix("s")
    if source.upper().endswith(("_MS", "_S")):
        return number * MILLISECONDS[unit] / (1_000 if source.endswith("_S") else 1)
    return number * SIZES[unit]


def test_each_value_is_that_of_its_source():
    assert len(ROWS) == PAGE.count("\n| ") - 2 * PAGE.count("\n| Limit |") > 0
    assert {source: on_page(value, source) for value, source in ROWS} == {
        source: in_code(source) for _, source in ROWS
    }


def test_no_bound_is_left_out():
    bounds = {name for name in CONSTANTS if re.search(r"\.(MAX|MIN)_", name)} - NOT_A_LIMIT
    bounds |= {name for name in VARIABLES if re.search(r"_MAX_|_PER_|_MS$", name)}
    assert bounds - {".".join(source.split(".")[:2]) for _, source in ROWS} == set()
