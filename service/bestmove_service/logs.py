"""The log: one JSON object a line, on standard error."""

import json
import logging
import re
from contextvars import ContextVar
from datetime import UTC, datetime

from bestmove_registry.tokens import PREFIX

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

# We log no header and no query. This is for a token that a client puts where it does not belong.
SECRET = re.compile(rf"{PREFIX}[0-9a-f]{{32,}}|[Bb]earer [^\s\"\\]+")


class JsonFormatter(logging.Formatter):
    """A record's `fields`, given through `extra`, become members of the object."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "pid": record.process,
            "message": record.getMessage(),
        }
        if current := request_id.get():
            entry["request_id"] = current
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return SECRET.sub("[hidden]", json.dumps(entry | getattr(record, "fields", {})))


def start_log(level: str, *loggers: str) -> None:
    """Send our own loggers there, and any others that are named."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    for name in (__package__, *loggers):
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [handler], False
        logger.setLevel(level.upper())
