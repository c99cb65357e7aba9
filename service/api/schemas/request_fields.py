"""The fields that requests are made of. Each takes its description, and perhaps an example."""

import re
import unicodedata
from enum import StrEnum
from typing import Any

from marshmallow import ValidationError, fields, post_load, validate

from ninelives.service.api.schemas.reply_fields import Described, Flag
from ninelives.service.text import is_blank

MAX_NAME_CHARS = 40
MAX_TEXT_CHARS = 2_000
MAX_INT32 = 2**31 - 1
# The largest integer that every JSON parser keeps exactly.
MAX_SAFE = 2**53 - 1
_BIDI_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")


class Request(Described):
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


class Offered(fields.String):
    """A value copied from an offer. With no `enum` in the spec, a client can send one newer than itself."""

    def __init__(self, kind: type[StrEnum], description: str = "") -> None:
        super().__init__(**_given(description))
        self._choice = choice(kind)
        self.metadata = {**self.metadata, "x-extensible-enum": [str(each) for each in kind]}

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Any:
        return self._choice.deserialize(value)


class Name(fields.String):
    """Any script, emoji included. White space round it is dropped."""

    def __init__(self, description: str, example: str, most: int = MAX_NAME_CHARS) -> None:
        super().__init__(validate=_length(1, most), **_given(description, example))

    def _deserialize(self, value: Any, *args: Any, **options: Any) -> str:
        name = super()._deserialize(value, *args, **options).strip()
        categories = {unicodedata.category(character) for character in name}
        if categories & {"Cc", "Zl", "Zp"} or _BIDI_OVERRIDES.search(name):
            raise ValidationError("Must be one line, with no control characters.")
        _must_show(name)
        return name


class Hex(fields.String):
    """Hex digits in either case, given as they came."""

    def __init__(self, least: int, most: int, description: str, example: str | None = None) -> None:
        what = f"{least}{f' to {most}' * (least < most)} hex digits"
        checks = matching(rf"^[0-9a-fA-F]{{{least},{most}}}$", what)
        super().__init__(validate=checks, **_given(description, example))


class LowerHex(Hex):
    def _deserialize(self, value: Any, *args: Any, **options: Any) -> str:
        return super()._deserialize(value, *args, **options).lower()


def prose(description: str, example: str) -> fields.String:
    """Takes free text that a person will read."""
    return fields.String(validate=[_length(1, MAX_TEXT_CHARS), _must_show], **_given(description, example))


def text(least: int, most: int, description: str = "", example: str | None = None) -> fields.String:
    return fields.String(validate=_length(least, most), **_given(description, example))


def patterned(pattern: str, what: str, description: str, example: str) -> fields.String:
    return fields.String(validate=matching(pattern, what), **_given(description, example))


def whole(least: int, most: int, description: str, example: int | None = None) -> fields.Integer:
    errors: dict[str, Any] = {"invalid": "Must be a whole number."}
    options = _given(description, example)
    return fields.Integer(strict=True, validate=between(least, most), error_messages=errors, **options)


def switch(description: str) -> Flag:
    return Flag(**_given(description))


def choice(kind: type[StrEnum], description: str = "") -> "fields.Enum[Any]":
    return fields.Enum(kind, by_value=fields.String, **_given(description))


def several(item: "fields.Field[Any]", least: int, most: int, description: str) -> "fields.List[Any]":
    return fields.List(required(item), validate=validate.Length(least, most), **_given(description))


def required(field: "fields.Field[Any]") -> "fields.Field[Any]":
    """Makes a field that may be neither left out nor null."""
    field.required, field.allow_none = True, False
    return field


def matching(pattern: str, what: str) -> list[validate.Validator]:
    error = f"Must be {what}."
    # Python's `$` lets a last line break through.
    return [validate.Regexp(pattern, error=error), validate.ContainsNoneOf("\n", error=error)]


def between(least: int, most: int) -> validate.Range:
    return validate.Range(least, most, error="Must be from {min} to {max}.")


def _length(least: int, most: int) -> validate.Length:
    return validate.Length(least, most, error="Must be {min} to {max} characters.")


def _must_show(words: str) -> None:
    if words and is_blank(words):
        raise ValidationError("Must have a character that shows.")


def _given(description: str, example: Any = None) -> dict[str, Any]:
    described = {"description": description} if description else {}
    return {"allow_none": True, "metadata": described | ({} if example is None else {"examples": [example]})}
