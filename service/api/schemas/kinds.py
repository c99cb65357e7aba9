"""The kinds of field and schema that the others are made of."""

import re
import unicodedata
from collections.abc import Iterable
from enum import StrEnum
from typing import Any

from marshmallow import Schema, ValidationError, fields, post_load, validate

from ninelives.service.text import is_blank

MAX_NAME_CHARS = 40
MAX_TEXT_CHARS = 2_000
MAX_INT32 = 2**31 - 1
# The largest integer that every JSON parser keeps exactly.
MAX_SAFE = 2**53 - 1
_BIDI_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")


class Request(Schema):
    """Refuses unknown fields. Null or an empty list leaves a field out, as generated clients mean it to."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        valid = ", ".join(self.fields) or "none"
        self.error_messages |= {
            "unknown": f"Unknown field. The fields are: {valid}.",
            "type": "Must be an object.",
        }

    @post_load
    def _without_blanks(self, data: dict[str, Any], **_: Any) -> dict[str, Any]:
        return {name: value for name, value in data.items() if value not in (None, [])}


class Reply(Schema):
    """Describes a reply. Handlers build replies directly, and the tests hold them to these schemas."""


class Flag(fields.Boolean):
    """True or false, and not 1 or "yes"."""

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> bool:
        if not isinstance(value, bool):
            raise ValidationError("Must be true or false.")
        return value


class QueryInt(fields.Integer):
    """Digits alone, and not "+1", "1_0" or "1.0"."""

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> int:
        if not re.fullmatch(r"[0-9]{1,16}", value):
            raise ValidationError("Must be a whole number.")
        return int(value)


class Offered(fields.String):
    """A value copied from an offer. With no `enum` in the spec, a client can send one newer than itself."""

    def __init__(self, kind: type[StrEnum], **options: Any) -> None:
        super().__init__(**options)
        self._choice = choice(kind)
        self.metadata = {**self.metadata, "x-extensible-enum": [str(each) for each in kind]}

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        return self._choice.deserialize(value)


class Name(fields.String):
    """Any script, emoji included. White space round it is dropped."""

    def __init__(self, most: int = MAX_NAME_CHARS, **options: Any) -> None:
        super().__init__(
            validate=validate.Length(1, most, error="Must be {min} to {max} characters."), **options
        )

    def _deserialize(self, value: Any, *args: Any, **options: Any) -> str:
        name = super()._deserialize(value, *args, **options).strip()
        categories = {unicodedata.category(character) for character in name}
        if categories & {"Cc", "Zl", "Zp"} or _BIDI_OVERRIDES.search(name):
            raise ValidationError("Must be one line, with no control characters.")
        _must_show(name)
        return name


def _must_show(words: str) -> None:
    if words and is_blank(words):
        raise ValidationError("Must have a character that shows.")


def prose(**options: Any) -> fields.String:
    """Free text that a person will read."""
    field = text(1, MAX_TEXT_CHARS, **options)
    field.validators.append(_must_show)
    return field


def matching(pattern: str, what: str, **options: Any) -> fields.String:
    error = f"Must be {what}."
    # Python's `$` lets a last line break through.
    checks = [validate.Regexp(pattern, error=error), validate.ContainsNoneOf("\n", error=error)]
    return fields.String(validate=checks, **options)


def given(required: bool, description: str, example: Any = None, **metadata: Any) -> dict[str, Any]:
    """The options of a request's field."""
    examples = {} if example is None else {"examples": [example]}
    return {
        "required": required,
        "allow_none": not required,
        "metadata": {"description": description, **examples, **metadata},
    }


def between(least: int, most: int) -> validate.Range:
    return validate.Range(least, most, error="Must be from {min} to {max}.")


def whole(least: int, most: int, **options: Any) -> fields.Integer:
    errors: dict[str, Any] = {"invalid": "Must be a whole number."}
    return fields.Integer(strict=True, validate=between(least, most), error_messages=errors, **options)


def choice(kind: type[StrEnum], **options: Any) -> "fields.Enum[Any]":
    return fields.Enum(kind, by_value=fields.String, **options)


def text(least: int, most: int, **options: Any) -> fields.String:
    return fields.String(
        validate=validate.Length(least, most, error="Must be {min} to {max} characters."), **options
    )


def shown(description: str = "", null: bool = False, **metadata: Any) -> dict[str, Any]:
    """The options of a reply's field, which is always there."""
    described = {"description": description} if description else {}
    return {"required": True, "allow_none": null, "metadata": described | metadata}


def string(description: str = "", null: bool = False) -> fields.String:
    return fields.String(**shown(description, null))


def integer(description: str = "", null: bool = False) -> fields.Integer:
    return fields.Integer(strict=True, **shown(description, null))


def millis(description: str = "", null: bool = False) -> fields.Integer:
    return fields.Integer(strict=True, **shown(description, null, format="int64"))


def flag(description: str = "") -> Flag:
    return Flag(**shown(description))


def open_enum(values: Iterable[str], description: str = "", null: bool = False) -> fields.String:
    """A plain string to a generated client, which so survives the values that later releases add."""
    known = [str(value) for value in values]
    words = f"{description} One of {', '.join(f'`{value}`' for value in known)}; more may be added.".strip()
    return fields.String(**shown(words, null, **{"x-extensible-enum": known}))


def nested(schema: type[Schema], description: str = "", null: bool = False) -> fields.Nested:
    return fields.Nested(schema, **shown(description, null))


def list_of(
    item: "fields.Field[Any] | type[Schema]", description: str = "", null: bool = False
) -> "fields.List[Any]":
    return fields.List(fields.Nested(item) if isinstance(item, type) else item, **shown(description, null))


def optional(field: "fields.Field[Any]") -> "fields.Field[Any]":
    """For the few replies that leave a field out."""
    field.required = False
    return field
