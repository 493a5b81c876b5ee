"""Reads and writes a model's card, NAME.json, and tells it from other files of that name.

Another NAME.json may hold a script's secrets, so it is neither published nor replaced unasked.
"""

import json
import zlib
from pathlib import Path
from typing import Any

from bestmove.errors import BestmoveError
from bestmove_cli.shared.files import OutputFile
from bestmove_registry.cards import MAX_CARD_BYTES, card_path, parse_card

TRAINED = {
    *("name", "game", "method", "hyperparameters", "seed", "until"),
    *("date", "commit", "training", "curve"),
}
BLANKS = str.maketrans("01", " \t")


def card_file(card: dict[str, Any]) -> bytes:
    """A card's JSON, and then its CRC-32 written in spaces and tabs.

    The checksum marks the file as ours and unedited, without adding a field to the card.
    """
    text = _plain(card)
    return text + f"{zlib.crc32(text):032b}\n".translate(BLANKS).encode()


def own_card(path: Path) -> dict[str, Any] | None:
    """The card in this file, if `pull` wrote it, or it has just the fields that `train` gives."""
    card, text = _read(path)
    ours = card is not None and (
        not card or card.keys() - {"parent"} == TRAINED or text == card_file(card)
    )
    return card if ours else None


def card_beside(model: OutputFile) -> OutputFile:
    """The output file for a model's card. It replaces only our unedited card of the old model."""

    def replaceable(path: Path) -> bool:
        card, text = own_card(path), _read(path)[1]
        return model.path.exists() and card is not None and text in (card_file(card), _plain(card))

    way_out = "The model's card goes there. Move that file, or give another --out."
    return OutputFile(card_path(model.path), replaceable, way_out)


def _plain(card: dict[str, Any]) -> bytes:
    return f"{json.dumps(card, indent=2)}\n".encode()


def _read(path: Path) -> tuple[dict[str, Any] | None, bytes]:
    if not path.is_file():
        return None, b""
    with path.open("rb") as file:
        text = file.read(MAX_CARD_BYTES + 1)
    try:
        return parse_card(text), text.replace(b"\r", b"")
    except BestmoveError:
        return None, text
