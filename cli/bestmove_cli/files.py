"""Writes a model with its card, and replaces only what the user named."""

import json
import os
from pathlib import Path
from typing import Any

import click

from bestmove_registry.cards import card_path


def destination(out: Path | None, default: str, *suffixes: str) -> Path:
    """Settle this first, so that no work is lost for want of a place to write it."""
    if out is None:
        out = Path(default)
        if out.exists():
            raise click.UsageError(f"{out} exists. Give --out to replace it or to name another.")
    if out.suffix.lower() not in suffixes:
        raise click.UsageError(f"The name {out} must end in {' or '.join(suffixes)}.")
    out.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(out.parent, os.W_OK):
        raise click.ClickException(f"Cannot write in the folder {out.parent}.")
    return out


def model_destination(out: Path | None, default: str) -> Path:
    out = destination(out, default, ".onnx")
    if (card := card_path(out)).exists() and not out.exists():
        raise click.UsageError(f"The model's card would replace {card}. Give another --out.")
    return out


def write_model(out: Path, model: bytes, card: dict[str, Any]) -> dict[str, str]:
    """Returns the two files' names."""
    out.write_bytes(model)
    return {"model": str(out)} | write_card(card_path(out), card)


def write_card(path: Path, card: dict[str, Any]) -> dict[str, str]:
    path.write_text(json.dumps(card, indent=2) + "\n", encoding="utf-8")
    return {"card": str(path)}
