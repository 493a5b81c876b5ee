"""Strict Marshmallow fields and schemas, which refuse wrong types and unknown fields."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from marshmallow import Schema, ValidationError, fields

from bestmove.errors import InvalidRequest, quote
from bestmove.strict_json import read_json

CACHE_BUSTER = "_"
WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,100})(?:\.0+)?")
EXACT_FLOATS = 2**53  # from here on, a number with a point or an exponent may have been rounded


def narrow(value: object, kinds: tuple[type, ...], expected: str) -> Any:
    """Require one of these exact types, with 2.0 as 2. Marshmallow would take 1.9 or true as 1."""
    if isinstance(value, float) and value.is_integer() and abs(value) < EXACT_FLOATS:
        value = int(value)
    if type(value) not in kinds:
        raise ValidationError(f"must be {expected}, not {quote(value)}")
    return value


class Strict(fields.Field[Any]):
    """A field that takes some JSON types as they are, and converts nothing else."""

    default_error_messages = {"required": "is required"}  # noqa: RUF012

    def __init__(self, *kinds: type, expected: str, **options: Any) -> None:
        super().__init__(**options)
        self.kinds, self.expected = kinds, expected

    def from_query(self, text: str) -> object:
        """What a JSON body would hold where a query holds this text."""
        if bool in self.kinds:
            return {"true": True, "1": True, "false": False, "0": False}.get(text.lower(), text)
        if self.kinds == (int,) and (number := WHOLE_NUMBER.fullmatch(text)):
            return int(number[1])
        if dict in self.kinds and text.lstrip().startswith("{"):
            with suppress(ValueError, RecursionError):
                return read_json(text)
        return text

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        return narrow(value, self.kinds, self.expected)


class StrictSchema(Schema):
    subject = "This route"
    may_be_empty = False  # whether no body counts as `{}`, so that the reply names what it lacks
    slow_when_long = False  # whether a long request is parsed on a thread, off the event loop

    def read_query(self, query: Mapping[str, str]) -> Any:
        sent: dict[str, object] = dict(query)
        for name, text in query.items():
            if isinstance(field := self.fields.get(name), Strict):
                # A client that puts a null in a query gets one of these two.
                sent[name] = None if text in ("", "null") else field.from_query(text)
        return self.read(sent)

    def read(self, sent: dict[str, object]) -> Any:
        sent.pop(CACHE_BUSTER, None)
        if unknown := [name for name in sent if name not in self.fields]:
            raise InvalidRequest(
                f"Unknown field {', '.join(map(quote, unknown[:5]))}. "
                f"{self.subject} takes {', '.join(self.fields) or 'none'}."
            )
        given = {name: each for name, each in sent.items() if each is not None or name == "state"}
        # With `partial`, marshmallow skips the absent fields, which halves its time.
        return self.settle(self.load(given, partial=self._required <= given.keys()))

    @cached_property
    def _required(self) -> set[str]:
        return {name for name, field in self.fields.items() if field.required}

    def settle(self, sent: dict[str, Any]) -> Any:
        """Turn the typed fields into the value that the view receives. Subclasses override it."""
        return sent

    def handle_error(self, error: ValidationError, data: Any, **kwargs: Any) -> None:
        faults = (f"`{name}` {messages[0]}." for name, messages in error.messages_dict.items())
        raise InvalidRequest(" ".join(faults)) from error
