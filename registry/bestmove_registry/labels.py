"""What helps to find a version again: its parent, notes and tags, and its file's metadata."""

import json
import re
from collections.abc import Mapping
from typing import Any

from google.protobuf.message import DecodeError

from bestmove.errors import InvalidRequest, LimitExceeded, quote
from bestmove.network.graph import read_metadata
from bestmove_registry.arguments import check_text

DIGEST = re.compile(r"(?:sha256:)?([0-9a-f]{8,64})")
TAG_NAME = re.compile(r"\w[\w./-]{0,63}")
MAX_NOTES, MAX_TAG, MAX_TAGS = 10_000, 256, 50
MAX_METADATA, MAX_METADATUM = 50, 1000  # entries, and the characters of a name or a value


def parent_of(card: Mapping[str, Any]) -> str | None:
    """The digest of the model that a card says its own was trained from."""
    parent = card.get("parent")
    digest = parent.get("digest") if isinstance(parent, dict) else None
    found = DIGEST.fullmatch(digest.lower()) if isinstance(digest, str) else None
    return f"sha256:{found[1]}" if found and len(found[1]) == 64 else None


def file_metadata(model: bytes) -> dict[str, str]:
    """Cut short where it is long, since every listing carries it."""
    try:
        entries = list(read_metadata(model).items())[:MAX_METADATA]
    except (DecodeError, TypeError, AttributeError):  # a stored file may have been damaged
        return {}
    return {_shorten(name): _shorten(text) for name, text in entries}


def _shorten(text: str) -> str:
    return text[:MAX_METADATUM] + "…" * (len(text) > MAX_METADATUM)


def check_digest_filter(digest: str) -> str:
    """The start of a digest as it is stored, from what `sha256sum` or a record shows."""
    if not (found := DIGEST.fullmatch(digest.strip().lower())):
        raise InvalidRequest(
            f"A digest is `sha256:` and 64 hexadecimal digits, or at least the first 8 of those, "
            f"not {quote(digest)}."
        )
    return f"sha256:{found[1]}"


def has_tag(tags: Mapping[str, str], wanted: str) -> bool:
    """`wanted` is NAME, NAME=VALUE or NAME:VALUE."""
    name, *value = re.split("[=:]", wanted, maxsplit=1)
    check_tag_name(name)
    return name in tags and value in ([], [tags[name]])


def check_tag_name(name: str) -> None:
    if not TAG_NAME.fullmatch(name):
        raise InvalidRequest(
            f"A tag's name is up to 64 letters, digits and _./- and not {quote(name)}."
        )


def check_edit(notes: str | None, tags: Mapping[str, object] | None) -> None:
    if notes is None and tags is None:
        raise InvalidRequest("There is nothing to change. Give `notes`, `tags` or both.")
    check_text("A version's notes", notes or "", MAX_NOTES)
    for name, value in (tags or {}).items():
        check_tag_name(name)
        if not isinstance(value, str | None):
            raise InvalidRequest(
                f"The tag {quote(name)} must be text, or null to remove it, not {quote(value)}."
            )
        check_text(f"The tag {quote(name)}", value or "", MAX_TAG)


def merge_tags(tags: Mapping[str, str], changes: Mapping[str, str | None]) -> dict[str, str]:
    """Tags that are not named stay, so that two jobs do not undo each other's."""
    merged = {name: value for name, value in {**tags, **changes}.items() if value is not None}
    if len(merged) > MAX_TAGS:
        raise LimitExceeded(f"A version takes up to {MAX_TAGS} tags, not {len(merged)}.")
    return merged


def describe_edit(before: Mapping[str, Any], after: Mapping[str, Any]) -> str:
    """For the history, which so keeps every text that is replaced."""
    old, new = (
        {"notes": each["notes"], **{f"tag {name}": text for name, text in each["tags"].items()}}
        for each in (before, after)
    )
    changed = (name for name in old | new if old.get(name) != new.get(name))
    return "; ".join(
        f"{name}: {_json(old.get(name))} to {_json(new.get(name))}" for name in changed
    )


def _json(text: str | None) -> str:
    return json.dumps(text, ensure_ascii=False)
