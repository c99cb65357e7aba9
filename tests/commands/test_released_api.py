"""A program written against the last release's openapi.yaml keeps working."""

import subprocess

import pytest
import yaml

RELEASE = "4ecae38"


@pytest.mark.slow
@pytest.mark.ci
def test_the_openapi_document_only_gains(pytestconfig):
    root = pytestconfig.rootpath
    old = yaml.safe_load(subprocess.check_output(["git", "show", f"{RELEASE}:openapi.yaml"], cwd=root))
    new = yaml.safe_load((root / "openapi.yaml").read_text())
    assert list(losses(old["paths"], new["paths"], old, new, "paths", set())) == []
    assert list(losses(old["webhooks"], new["webhooks"], old, new, "webhooks", set())) == []
    assert old["components"]["schemas"].keys() <= new["components"]["schemas"].keys()


def losses(was, now, old, new, where, seen):
    """Where `now` lacks something of `was`, or asks more of a request. Words and examples may change."""
    if isinstance(was, dict) and isinstance(now, dict):
        if "$ref" in was and "$ref" in now:
            if (pair := (was["$ref"], now["$ref"])) in seen:
                return
            seen.add(pair)
            was, now = (
                whole["components"][ref.split("/")[2]][ref.split("/")[3]]
                for whole, ref in zip((old, new), pair, strict=True)
            )
        for name, value in was.items():
            is_field = where.endswith("properties")
            if name in ("description", "summary", "examples") and not is_field:
                continue
            # Two spellings of an object that may have any fields.
            if (name, value) == ("additionalProperties", {}) and now.get("patternProperties") == {"": {}}:
                continue
            if name == "required" and "requestBody" in where and isinstance(value, list):
                yield from (f"{where} now needs {each}" for each in now.get(name, []) if each not in value)
            elif _is_wider(name, value, now.get(name, value)):
                continue
            elif name not in now:
                yield f"{where}/{name}"
            else:
                yield from losses(value, now[name], old, new, f"{where}/{name}", seen)
    elif isinstance(was, list) and isinstance(now, list):
        for each in was:
            if all(any(losses(each, other, old, new, where, set(seen))) for other in now):
                yield f"{where}: {each}"
    elif was != now and not (isinstance(now, list) and was in now and "requestBody" in where):
        yield f"{where}: {was} is now {now}"


def _is_wider(name, was, now):
    return (name in ("maxItems", "maximum") and now > was) or (name in ("minItems", "minimum") and now < was)
