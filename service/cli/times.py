"""The options `--since` and `--until`."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])
_END_OF_TIME_MS = 2**53 - 1


def period_options(command: Command) -> Command:
    for name, words in (("until", "before this time"), ("since", "at this time or later (UTC by default)")):
        words = f"Only games that ended {words}."
        command = click.option(f"--{name}", f"{name}_ms", metavar="TIME", callback=_time_ms, help=words)(
            command
        )
    return command


def require_period(since_ms: int | None, until_ms: int | None) -> None:
    if since_ms is not None and until_ms is not None and since_ms > until_ms:
        raise click.UsageError("--since is after --until, so no game could be between them.")
    if since_ms is not None and since_ms == until_ms:
        click.echo("Warning: the period is empty. A date in --until means the start of that day.", err=True)


def period_of(since_ms: int | None, until_ms: int | None) -> tuple[int, int]:
    """Fills in the ends that were left open."""
    return since_ms or 0, min(_END_OF_TIME_MS, _END_OF_TIME_MS if until_ms is None else until_ms)


def _time_ms(_: click.Context, __: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    # Shorter runs of digits could be a date, or seconds.
    if text.isascii() and text.isdigit() and (12 <= len(text) <= 18 or text == "0"):
        return int(text)
    try:
        moment = datetime.fromisoformat(text.strip().removesuffix(" UTC"))
    except ValueError:
        raise click.BadParameter(
            "must be like 2026-12-25 or 2026-12-25T18:00+01:00, or milliseconds since 1970."
        ) from None
    return max(int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1_000), 0)
