"""Reads JSON, and refuses an object with a repeated key."""

import json
from typing import Any

from bestmove.errors import InvalidRequest, quote


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An `object_pairs_hook` that refuses a repeated key, where `json` would keep the last."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise InvalidRequest(f"The JSON has the key {quote(key)} twice. Give it once.")
        found[key] = value
    return found


read_json = json.JSONDecoder(object_pairs_hook=unique_keys).decode
