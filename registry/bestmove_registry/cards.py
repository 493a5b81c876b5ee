"""Reads a model's card: the JSON object that says how the model was made."""

import json
import math
from pathlib import Path
from typing import Any

from bestmove.errors import InvalidRequest, TooLarge
from bestmove.lfs import refuse_lfs_pointer
from bestmove.strict_json import unique_keys
from bestmove_registry.records import Record

MAX_CARD_BYTES = 2**20
MAX_CARD_DEPTH = 100  # far below what would overflow the stack of whoever lists it


def card_path(model_file: Path) -> Path:
    """NAME.json, beside NAME.onnx."""
    return model_file.with_suffix(".json")


def read_card(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        return parse_card(file.read(MAX_CARD_BYTES + 1), f"The card {path}")


def parse_card(text: bytes, subject: str = "The card") -> dict[str, Any]:
    if len(text) > MAX_CARD_BYTES:
        raise TooLarge(f"{subject} is past the limit of {MAX_CARD_BYTES // 2**20} MiB.")
    refuse_lfs_pointer(text, subject, InvalidRequest)
    try:
        card = json.loads(
            text, object_pairs_hook=unique_keys, parse_float=_finite, parse_constant=_finite
        )
        write_card(card)  # check that it can be serialised again
    except (ValueError, RecursionError) as error:
        raise InvalidRequest(
            f"{subject} is not valid JSON ({error}). Mend it, or do without."
        ) from None
    if not isinstance(card, dict):
        raise InvalidRequest(f'{subject} must be a JSON object, such as {{"name": "first"}}.')
    if _too_deep(card):
        raise InvalidRequest(f"{subject} is nested more than {MAX_CARD_DEPTH} deep.")
    return card


def write_card(card: object) -> bytes:
    return json.dumps(card, allow_nan=False, ensure_ascii=False, separators=(",", ":")).encode()


def card_warning(sent: dict[str, Any], record: Record) -> dict[str, str]:
    """A `warning` field for a push's result if its card was not stored, and otherwise nothing."""
    if not sent or json.loads(json.dumps(sent)) == record.card:  # a tuple is stored as a list
        return {}
    return {
        "warning": f"The card was not stored: these bytes are version {record.version}, which "
        "keeps its first card."
    }


def _finite(text: str) -> float | None:
    """Parse a JSON float. NaN and Infinity, which Python writes and JSON lacks, become None."""
    return number if math.isfinite(number := float(text)) else None


def _too_deep(value: object, depth: int = 1) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return depth > MAX_CARD_DEPTH or any(_too_deep(each, depth + 1) for each in inner)
