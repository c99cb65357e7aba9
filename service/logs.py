"""Structured logs: one JSON object a line, on stderr."""

import logging
import sys
import traceback
from pathlib import Path

import structlog
from structlog.typing import EventDict

log: structlog.stdlib.BoundLogger = structlog.get_logger()


def configure_logs(process: str, level: int) -> None:
    """Ours and the libraries' alike. JSON escapes control codes, so users' text cannot forge a line."""

    def name_process(_logger: object, _method: str, line: EventDict) -> EventDict:
        return {**line, "process": process}

    shared = [structlog.stdlib.add_log_level, structlog.processors.TimeStamper("iso", utc=True), name_process]
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processors=[
                *shared,  # type: ignore[list-item]
                _describe_exception,
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                structlog.processors.JSONRenderer(),
            ]
        )
    )
    # Libraries say nothing below a warning: at lower levels they log URLs and job arguments.
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)
    logging.getLogger("ninelives").setLevel(level)
    structlog.configure(
        processors=[structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=lambda *_: logging.getLogger("ninelives"),
        wrapper_class=structlog.make_filtering_bound_logger(level),
    )


def _describe_exception(_logger: object, _method: str, line: EventDict) -> EventDict:
    """An exception's type and place, but not its message, which could hold a card or a token."""
    found = line.pop("exc_info", None)
    error = found[1] if isinstance(found, tuple) else sys.exception() if found is True else found
    if error:
        frames = traceback.extract_tb(error.__traceback__)
        line["error"] = type(error).__name__
        line["stack"] = [f"{Path(frame.filename).name}:{frame.lineno} {frame.name}" for frame in frames]
    return line
