"""The fields that replies are described with. Each is always there, unless it is `optional`."""

from collections.abc import Iterable
from typing import Any

from marshmallow import Schema, ValidationError, fields


class Described(Schema):
    """A schema of openapi.yaml. Its docstring is its description there."""

    def on_bind_field(self, field_name: str, field_obj: "fields.Field[Any]") -> None:
        # A time does not fit in the 32 bits that generators otherwise give an integer.
        if field_name.endswith("_ms"):
            field_obj.metadata = {**field_obj.metadata, "format": "int64"}


class Reply(Described):
    """Describes a reply. Handlers build replies directly, and the tests hold them to these schemas."""


class Flag(fields.Boolean):
    """True or false, and not 1 or "yes"."""

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> bool:
        if not isinstance(value, bool):
            raise ValidationError("Must be true or false.")
        return value


def string(description: str = "", null: bool = False) -> fields.String:
    return fields.String(**_shown(description, null))


def integer(description: str = "", null: bool = False) -> fields.Integer:
    return fields.Integer(strict=True, **_shown(description, null))


def flag(description: str = "") -> Flag:
    return Flag(**_shown(description))


def mapping(description: str = "") -> fields.Dict:
    return fields.Dict(**_shown(description))


def open_enum(values: Iterable[str], description: str = "", null: bool = False) -> fields.String:
    """Describes an enum as a plain string, so that a generated client survives a later release's values."""
    known = [str(value) for value in values]
    words = f"{description} One of {', '.join(f'`{value}`' for value in known)}; more may be added.".strip()
    return fields.String(**_shown(words, null, **{"x-extensible-enum": known}))


def nested(schema: type[Schema], description: str = "", null: bool = False) -> fields.Nested:
    return fields.Nested(schema, **_shown(description, null))


def list_of(
    item: "fields.Field[Any] | type[Schema]", description: str = "", null: bool = False
) -> "fields.List[Any]":
    return fields.List(fields.Nested(item) if isinstance(item, type) else item, **_shown(description, null))


def optional(field: "fields.Field[Any]") -> "fields.Field[Any]":
    field.required = False
    return field


def _shown(description: str = "", null: bool = False, **metadata: Any) -> dict[str, Any]:
    described = {"description": description} if description else {}
    return {"required": True, "allow_none": null, "metadata": described | metadata}
