import dataclasses
import json
from pathlib import Path

import jsonschema_rs
import pytest
import yaml
from schemathesis.specs.openapi import definitions

from ninelives.events.codec import ANNEX, GAME
from ninelives.service.api.openapi import as_yaml
from ninelives.service.api.schemas.requests import NewWebhook
from ninelives.service.refusals import Code
from ninelives.service.webhooks.webhooks import Topic

FILE = Path(__file__).parents[2] / "openapi.yaml"


@pytest.fixture(scope="module")
def spec():
    return yaml.load(FILE.read_text(), yaml.CSafeLoader)


def objects_in(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from objects_in(each)


def target(spec, reference):
    for name in reference.removeprefix("#/").split("/"):
        spec = spec[name]
    return spec


def reached_from(spec, start):
    """Every object in `start`, and in what it refers to."""
    seen, found = set(), list(objects_in(start))
    for each in found:
        if (reference := each.get("$ref")) and reference not in seen:
            seen.add(reference)
            found += objects_in(target(spec, reference))
    return found


def operations(spec, section="paths"):
    return [each for methods in spec[section].values() for each in methods.values()]


def test_the_file_is_not_stale():
    fresh = FILE.read_text() == as_yaml()
    assert fresh, "run `make openapi`"


def test_the_server_serves_the_same_document(service, spec):
    assert service.client().get("/openapi.json") == spec


def test_it_is_valid_openapi_3_1_and_every_reference_leads_somewhere(spec):
    assert spec["openapi"] == "3.1.0"
    definitions.OPENAPI_31_VALIDATOR.validate(spec)
    for schema in spec["components"]["schemas"].values():
        jsonschema_rs.meta.validate(schema)
    assert all(target(spec, each["$ref"]) for each in objects_in(spec) if "$ref" in each)


def test_its_examples_fit_their_schemas(spec):
    components = spec["components"]
    examples = [
        (name, each) for name, schema in components["schemas"].items() for each in schema.get("examples", ())
    ]
    examples += [("Problem", each["value"]) for each in components["examples"].values()]
    assert len(examples) > len(Code)
    for name, example in examples:
        jsonschema_rs.validate({"$ref": f"#/components/schemas/{name}", "components": components}, example)


def test_it_has_every_event_type_error_code_and_webhook(spec):
    schemas, kinds = spec["components"]["schemas"], GAME.types | ANNEX.types
    assert schemas["Event"]["properties"]["type"]["x-extensible-enum"] == list(kinds)
    for name, kind in kinds.items():
        parts = schemas["Event"]["x-event-types"][name]
        fields = {part: set(target(spec, reference)["properties"]) for part, reference in parts.items()}
        assert fields.get("secret", set()) == set(kind.SECRET)
        assert fields["data"] == {each.name for each in dataclasses.fields(kind)} - {"v", *kind.SECRET}
    assert schemas["Problem"]["properties"]["code"]["x-extensible-enum"] == list(Code)
    assert all(f"| `{code}` |" in spec["info"]["description"] for code in Code)
    on_routes = {
        each["code"] for each in reached_from(spec, spec["paths"]) if isinstance(each.get("code"), str)
    }
    assert on_routes == set(Code) - {Code.METHOD_NOT_ALLOWED}
    assert list(spec["webhooks"]) == list(Topic)


def test_a_generated_client_survives_new_fields_and_values_and_can_send_back_any_offer(spec):
    replies = [each["responses"] for each in operations(spec)]
    for each in reached_from(spec, [replies, spec["webhooks"], spec["components"]["schemas"]["Event"]]):
        assert "enum" not in each
        assert each.get("additionalProperties") is not False
    assert '"enum"' not in json.dumps(spec["components"]["schemas"]["Action"])


def test_a_request_may_have_a_null_or_an_empty_list_for_any_field_that_it_may_lack(spec):
    """Generated models send those for whatever was not set."""
    bodies = [each.get("requestBody") for each in operations(spec)]
    blanks = [
        (field, blank)
        for schema in reached_from(spec, bodies)
        for name, field in schema.get("properties", {}).items()
        if name not in schema.get("required", ())
        for blank in ([None, []] if "items" in field else [None])
    ]
    assert len(blanks) > 50
    for field, blank in blanks:
        jsonschema_rs.validate(field | {"components": {"schemas": spec["components"]["schemas"]}}, blank)
    hook = {"url": "https://example.com"}
    assert NewWebhook().load(hook | {"events": [], "prompt_kinds": [], "when_disconnected": None}) == hook


def test_every_time_is_an_int64(spec):
    times = [
        schema
        for each in objects_in(spec)
        for name, schema in each.get("properties", {}).items()
        if name.endswith("_ms")
    ]
    times += [each["schema"] for each in objects_in(spec) if "in" in each and each["name"].endswith("_ms")]
    assert {each.get("format") for each in times} == {"int64"}


def test_no_webhook_shares_a_tag_with_a_route(spec):
    routes, webhooks = (
        {each["tags"][0] for each in operations(spec, part)} for part in ("paths", "webhooks")
    )
    assert not routes & webhooks
