"""Settings, from the environment. docs/operations.md describes each, and a test keeps the two in step."""

import logging
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from ninelives.events.store.url import parse_url

T = TypeVar("T")
PREFIX = "NINELIVES_"
_DAY_MS = 24 * 3_600_000
# Read by the command line, the tests or the Makefile rather than here.
_OTHER_VARIABLES = ("NINELIVES_DATA_DIR", "NINELIVES_HOST", "NINELIVES_CHROMIUM", "NINELIVES_TOKEN")


class CannotStart(Exception):
    """One line for the operator, which says what is wrong and what to do."""


def _setting(default: T, parse: Callable[[str], T], variable: str | None = None) -> T:
    return field(default=default, metadata={"parse": parse, "variable": variable})


def _whole(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,15}", text) or not least <= int(text) <= most:
            raise ValueError(f"must be a whole number from {least} to {most}, not {text!r}")
        return int(text)

    return parse


def _one_of(values: Mapping[str, T], shown: str) -> Callable[[str], T]:
    def parse(text: str) -> T:
        if text.lower() not in values:
            raise ValueError(f"must be {shown}, not {text!r}")
        return values[text.lower()]

    return parse


_switch = _one_of(
    dict.fromkeys(("on", "true", "yes", "1"), True) | dict.fromkeys(("off", "false", "no", "0"), False),
    "on or off",
)
_level = _one_of(
    {"debug": logging.DEBUG, "info": logging.INFO, "warning": logging.WARNING, "error": logging.ERROR},
    "debug, info, warning or error",
)


def _redis_url(text: str) -> str:
    parse_url(text)
    return text


def _signing_key(text: str) -> str:
    if not re.fullmatch(r"[0-9a-fA-F]{64}", text):
        raise ValueError("must be the 64 hex digits that `ninelives signing-key` prints")
    return text.lower()


def _public_keys(text: str) -> frozenset[str] | Path:
    listed = frozenset(text.lower().replace(",", " ").split())
    if listed and all(re.fullmatch(r"[0-9a-f]{64}", key) for key in listed):
        return listed
    if not os.path.isfile(text):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        raise ValueError("must be public keys of 64 hex digits with commas between, or a file of them")
    return Path(text).resolve()


def _archive_url(text: str) -> str:
    if "://" in text and not re.match(r"s3://[^/]|file:///", text):
        raise ValueError("must be a folder, file:///FOLDER or s3://BUCKET/PREFIX")
    return text


def _origins(text: str) -> frozenset[str]:
    origins = frozenset(each.strip().rstrip("/").lower() for each in text.split(","))
    for origin in origins:
        if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[^/\s]+", origin):
            raise ValueError(
                f"must be * or origins such as https://app.example, with commas between, not {origin!r}"
            )
    return origins


@dataclass(frozen=True, repr=False)
class Settings:
    redis_url: str | None = _setting(None, _redis_url, "REDIS_URL")
    redis_options: str | None = _setting(None, str)
    queue_redis_url: str | None = _setting(None, _redis_url)
    signing_key: str | None = _setting(None, _signing_key)
    public_keys: frozenset[str] | Path | None = _setting(None, _public_keys)  # noqa: RUF009
    wait_replicas: int | None = _setting(None, _whole(0, 16))
    partitions: int = _setting(16, _whole(1, 1_024))
    web_processes: int = _setting(1, _whole(1, 256))
    max_connections: int = _setting(15_000, _whole(10, 1_000_000))
    cached_games: int = _setting(20_000, _whole(1, 10_000_000))
    archive_url: str | None = _setting(None, _archive_url)
    archive_after_ms: int = _setting(3_600_000, _whole(0, 3_650 * _DAY_MS))
    max_rules_version: int = _setting(1_000, _whole(1, 1_000))
    lobby_idle_ms: int = _setting(3_600_000, _whole(100, 7 * _DAY_MS))
    bot_delay_ms: int = _setting(800, _whole(0, 60_000))
    heartbeat_ms: int = _setting(15_000, _whole(100, 60_000))
    # Under the 30 s after which common routers give up.
    max_wait_ms: int = _setting(25_000, _whole(100, 30_000))
    open_signup: bool = _setting(True, _switch)
    max_open_games: int = _setting(100, _whole(1, 100_000))
    max_streams: int = _setting(50, _whole(1, 100_000))
    rate_limits: bool = _setting(True, _switch)
    requests_per_minute: int = _setting(60_000, _whole(1, 10**9))
    signups_per_minute: int = _setting(600, _whole(1, 10**9))
    invite_misses_per_minute: int = _setting(30, _whole(1, 10**9))
    trusted_proxies: int | None = _setting(None, _whole(0, 10))
    cors_origins: frozenset[str] = _setting(frozenset(), _origins)
    webhooks_allow_private: bool = _setting(False, _switch)
    webhook_timeout_ms: int = _setting(5_000, _whole(100, 30_000))
    ledger_origin: str | None = _setting(None, str)
    ledger_witnesses: str = _setting("", str)
    witness_every_ms: int = _setting(10_000, _whole(1_000, 60_000))
    redis_server: str | None = _setting(None, str)
    log_level: int = _setting(logging.INFO, _level)
    access_log: bool = _setting(False, _switch)


VARIABLES = {each.metadata["variable"] or PREFIX + each.name.upper(): each for each in fields(Settings)}


def read_settings(environ: Mapping[str, str]) -> Settings:
    """An empty variable counts as unset."""
    values: dict[str, Any] = {}
    for variable, setting in VARIABLES.items():
        if text := environ.get(variable, "").strip():
            try:
                values[setting.name] = setting.metadata["parse"](text)
            except ValueError as error:
                raise CannotStart(f"{variable} {error}.") from None
    if "redis_url" in values and (options := values.get("redis_options")):
        values["redis_url"] += f"{'&' if '?' in values['redis_url'] else '?'}{options.lstrip('?')}"
        try:
            parse_url(values["redis_url"])
        except ValueError as error:
            raise CannotStart(f"REDIS_URL with NINELIVES_REDIS_OPTIONS {error}.") from None
    return Settings(**values)


def unknown_variables(environ: Mapping[str, str]) -> list[str]:
    """Warnings and not errors: Kubernetes, for one, sets NINELIVES_* variables for a service of that name."""
    known = [*VARIABLES, *_OTHER_VARIABLES]
    warnings = []
    for variable in sorted(environ):
        if variable.startswith(PREFIX) and variable not in known:
            hint = "".join(f" Did you mean {near}?" for near in get_close_matches(variable, known, 1, 0.8))
            warnings.append(f"{variable!r} is not a setting, and is ignored.{hint}")
    return warnings
