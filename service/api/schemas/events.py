"""A schema for the data and the secret of each event type, derived from the types themselves."""

import dataclasses
from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin

from marshmallow import Schema, fields

from ninelives.events.base import stored_fields
from ninelives.events.terms import Options
from ninelives.service.api.schemas import games
from ninelives.service.api.schemas.reply_fields import (
    Reply,
    flag,
    integer,
    list_of,
    nested,
    open_enum,
    optional,
    string,
)


@cache
def data_schema(kind: Any) -> type[Schema]:
    public = [field for field in stored_fields(kind) if field.name not in kind.SECRET]
    versions = (
        "version 1" if kind.V == 1 else f"versions 1 to {kind.V}, of which the later add the optional fields"
    )
    return _schema(f"{kind.__name__}Data", f"`{kind.TYPE}`, {versions}. {kind.__doc__}", public, later=True)


@cache
def secret_schema(kind: Any) -> type[Schema] | None:
    hidden = [field for field in stored_fields(kind) if field.name in kind.SECRET]
    doc = f"The `secret.data` of `{kind.TYPE}`."
    return _schema(f"{kind.__name__}Secret", doc, hidden, later=True) if hidden else None


def _schema(
    name: str, doc: str, members: Iterable[dataclasses.Field[Any]], later: bool = False
) -> type[Schema]:
    """Describes fields. With `later`, one that has a default came with a later version, and may be absent."""
    made = {}
    for each in members:
        field = _field(each.type)
        made[each.name] = optional(field) if later and each.default is not dataclasses.MISSING else field
    return type(name, (Reply,), {"__doc__": doc, **made})


@cache
def _part(kind: Any) -> type[Schema]:
    if kind is Options:
        return games.Options
    return _schema(f"Recorded{kind.__name__}", "As it stands in an event.", dataclasses.fields(kind))


def _field(hint: Any, null: bool = False) -> "fields.Field[Any]":
    if isinstance(hint, UnionType):
        return _field(get_args(hint)[0], null=True)
    if get_origin(hint) is tuple:
        return list_of(_field(get_args(hint)[0]), null=null)
    if hasattr(hint, "__dataclass_fields__"):
        return nested(_part(hint), null=null)
    if issubclass(hint, StrEnum):
        return open_enum(hint, null=null)
    if hint is bool:
        return flag()
    if hint is int:
        return integer(null=null)
    return string(null=null)
