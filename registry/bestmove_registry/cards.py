"""Reads the card that goes with a model file."""

import json
from pathlib import Path
from typing import Any

from bestmove.errors import InvalidRequest, TooLarge

MAX_CARD_BYTES = 2**20


def card_path(model_file: Path) -> Path:
    """NAME.json, beside NAME.onnx."""
    return model_file.with_suffix(".json")


def read_card(model_file: Path) -> dict[str, Any]:
    """The JSON object in a model's card; empty if it has none."""
    path = card_path(model_file)
    if not path.exists():
        return {}
    if path.stat().st_size > MAX_CARD_BYTES:
        raise TooLarge(f"A card may take {MAX_CARD_BYTES // 2**20} MiB; {path} is larger.")
    try:
        card = json.loads(path.read_bytes())
        json.dumps(card, allow_nan=False, ensure_ascii=False).encode()  # it must be fit to send on
    except (ValueError, RecursionError) as error:
        raise InvalidRequest(
            f"The card {path} is not valid JSON ({error}). Mend or move it."
        ) from None
    if not isinstance(card, dict):
        raise InvalidRequest(f'The card {path} must be a JSON object, such as {{"name": "first"}}.')
    return card
