"""Takes a model and its card from a push. The model waits for its turn in a temporary file."""

import os
import shutil
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO, Any

from flask import Request
from werkzeug.exceptions import RequestEntityTooLarge

from bestmove.errors import InvalidRequest, TooLarge, quote
from bestmove.loading import MAX_MODEL_BYTES, MODEL_TOO_LARGE
from bestmove_registry.cards import MAX_CARD_BYTES, parse_card
from bestmove_service.executors import Executor
from bestmove_service.http.problems import MalformedRequest
from bestmove_service.http.requests import CUT_SHORT, await_body
from bestmove_service.scratch import using_temporary_folder

FRAMING_BYTES = 64 * 1024  # room for the parts' headers
MAX_PARTS = 16
FORM_TOO_LARGE = (
    f"A push may hold a model of {MAX_MODEL_BYTES // 2**20} MiB and a card of "
    f"{MAX_CARD_BYTES // 2**20} MiB; this holds more."
)


@dataclass(frozen=True)
class Upload:
    file: IO[bytes]
    card: dict[str, Any]

    def model(self) -> bytes:
        with self.file:
            self.file.seek(0)
            return self.file.read()


async def read_upload(request: Request, executor: Executor) -> Upload:
    with using_temporary_folder():
        return await _read_upload(request, executor)


async def _read_upload(request: Request, executor: Executor) -> Upload:
    if request.args:
        raise InvalidRequest(
            f"A push takes no query, and this has {quote(min(request.args))}. A name goes in the "
            "card, and a switch is a PUT to the alias."
        )
    if request.mimetype == "multipart/form-data":
        await await_body(request, MAX_MODEL_BYTES + MAX_CARD_BYTES + FRAMING_BYTES, FORM_TOO_LARGE)
        read = _from_form
    else:
        await await_body(request, MAX_MODEL_BYTES, MODEL_TOO_LARGE)
        read = _from_raw
    try:
        upload = await executor.run(lambda: read(request))
    except RequestEntityTooLarge:
        raise TooLarge(FORM_TOO_LARGE) from None
    if upload.file.seek(0, os.SEEK_END) > MAX_MODEL_BYTES:
        raise TooLarge(MODEL_TOO_LARGE)
    return upload


def _from_raw(request: Request) -> Upload:
    file = TemporaryFile()  # noqa: SIM115
    shutil.copyfileobj(request.stream, file)
    # ONNX has no end marker, so a file that is cut off may still be a model, though not this one.
    if file.tell() < (request.content_length or 0):
        raise MalformedRequest(CUT_SHORT)
    return Upload(file, {})


def _from_form(request: Request) -> Upload:
    request.max_form_memory_size, request.max_form_parts = MAX_CARD_BYTES, MAX_PARTS
    files, fields = request.files, request.form
    names = sorted(name or "" for parts in (files, fields) for name, _ in parts.items(multi=True))
    if "model" not in files or names not in (["model"], ["card", "model"]):
        raise InvalidRequest(
            "The form must have the file `model`, and may have `card`, as with curl's "
            f"-F model=@NAME.onnx -F card=@NAME.json. It has {_describe(request)}."
        )
    if "card" in files:
        card, subject = files["card"].read(MAX_CARD_BYTES + 1), "The card"
    else:
        card, subject = fields.get("card", "").encode(), "The card, sent as text and not as a file,"
    return Upload(files["model"].stream, parse_card(card, subject) if card else {})


def _describe(request: Request) -> str:
    files = [f"the file {quote(name)}" for name, _ in request.files.items(multi=True)]
    texts = [f"the text {quote(name)}" for name, _ in request.form.items(multi=True)]
    return " and ".join(files + texts) or "no part that can be read"
