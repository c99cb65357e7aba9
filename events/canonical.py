"""Canonical JSON (RFC 8785), and its hash."""

import hashlib

import orjson

# orjson agrees with RFC 8785 on what events hold: ASCII keys, no floats, integers within 2^53.
_CANONICAL = orjson.OPT_SORT_KEYS | orjson.OPT_STRICT_INTEGER


def canonical(value: object) -> bytes:
    return orjson.dumps(value, option=_CANONICAL)


def digest(value: object) -> str:
    return hashlib.sha256(orjson.dumps(value, option=_CANONICAL)).hexdigest()
