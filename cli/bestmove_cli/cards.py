"""The card beside a model file: tells one that bestmove wrote from any other NAME.json.

Another may be a script's settings, with its keys. It is neither published nor replaced unasked.
"""

import json
import zlib
from pathlib import Path
from typing import Any

from bestmove.errors import BestmoveError
from bestmove_cli.files import Output
from bestmove_registry.cards import MAX_CARD_BYTES, card_path, parse_card

TRAINED = {
    *("name", "game", "method", "hyperparameters", "seed", "until"),
    *("date", "commit", "training", "curve"),
}
BLANKS = str.maketrans("01", " \t")


def card_file(card: dict[str, Any]) -> bytes:
    """A card from `train` is known by its fields. Any other gets a seal."""
    text = f"{json.dumps(card, indent=2)}\n".encode()
    return text if card.keys() == TRAINED else _sealed(text)


def own_card(path: Path) -> dict[str, Any] | None:
    """The card in this file, if `train` or `pull` wrote it."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        text = file.read(MAX_CARD_BYTES + 1)
    try:
        card = parse_card(text)
    except BestmoveError:
        return None
    ours = not card or card.keys() == TRAINED or text.replace(b"\r", b"") == card_file(card)
    return card if ours else None


def card_beside(model: Output) -> Output:
    """Only the card of a model that is being replaced may go with it."""
    return Output(
        card_path(model.path),
        lambda path: model.path.exists() and own_card(path) is not None,
        "The model's card goes there. Move that file, or give another --out.",
    )


def _sealed(text: bytes) -> bytes:
    """Its checksum follows in spaces and tabs: a field would change the card, and an edit shows."""
    return text + f"{zlib.crc32(text):032b}\n".translate(BLANKS).encode()
