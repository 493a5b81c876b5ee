"""The log, on standard error: readable lines on a terminal, and elsewhere a JSON object a line."""

import logging
import os
import re
import time
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime

import orjson

from bestmove_registry.auth.tokens import PREFIX

log = logging.getLogger(__name__)

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

STDERR = 2
ON_TERMINAL = os.isatty(STDERR)
# Matches a token that a client has put in a path or an id. Headers and queries are never logged.
SECRET = re.compile(rf"{PREFIX}[0-9a-f]{{32,}}|[Bb]earer [^\s\"\\]+")


def hide_secrets(text: str) -> str:
    return SECRET.sub("[hidden]", text)


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # The message may have a traceback, and a path's bytes that are no UTF-8.
        message = hide_secrets(super().format(record)).encode(errors="backslashreplace").decode()
        return _line(record.levelname.lower(), message, {}).decode().rstrip()


def log_request(fields: dict[str, object]) -> None:
    """Log a request, bypassing `logging`, which would cost as much as a cached reply does."""
    if log.isEnabledFor(logging.INFO):
        with suppress(OSError):  # a full disk must not stop play
            os.write(STDERR, _line("info", "request", fields))


def start_log(level: str, *loggers: str) -> None:
    """Send our own loggers, and any others that are named, to standard error."""
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter())
    # On a terminal, hide the libraries' info lines, such as one for each process that starts.
    theirs = "warning" if ON_TERMINAL and level == "info" else level
    for name in ("bestmove_service", *loggers):
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [handler], False
        logger.setLevel((theirs if name in loggers else level).upper())


def _line(level: str, message: str, fields: dict[str, object]) -> bytes:
    if ON_TERMINAL:
        if fields:  # a request: its path is a client's text, which the terminal must not act on
            message = " ".join(ascii(str(each))[1:-1] for each in _readable(fields) if each)
        return f"{time.strftime('%H:%M:%S')} {level:<7} {message}\n".encode()
    entry = {
        "time": datetime.now(UTC),
        "level": level,
        "message": message,
        "request_id": request_id.get(),
        **fields,
    }
    return orjson.dumps(entry, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z)


def _readable(request: dict[str, object]) -> list[object]:
    method, path, status, ms, *rest = request.values()
    return [method, path, status, f"{ms} ms", *rest]
