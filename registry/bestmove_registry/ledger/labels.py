"""A version's labels: its parent, notes and tags, and its file's metadata."""

import json
import re
from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import select

from bestmove.errors import InvalidModel, LimitExceeded
from bestmove.network.graph import read_metadata
from bestmove_registry.arguments import DIGEST, check_tag_name
from bestmove_registry.db.tables import labels
from bestmove_registry.ledger.history import EventLog
from bestmove_registry.ledger.rows import AnyRow, GameRows
from bestmove_registry.records import Ancestor

MAX_TAGS = 50
MAX_METADATA, MAX_METADATUM = 50, 1000  # entries, and the characters of a name or a value
MAX_LINEAGE = 100


class Labels:
    def __init__(self, rows: GameRows, history: EventLog) -> None:
        self._rows, self._history = rows, history

    def of(self, versions: Collection[int]) -> dict[int, AnyRow]:
        wanted = select(labels).where(labels.c.version.in_(versions))
        return {row.version: row for row in self._rows.all(wanted)}

    def add(self, version: int, model: bytes, card: Mapping[str, Any]) -> None:
        found = {"parent": parent_of(card), "metadata": file_metadata(model)}
        self._rows.insert(labels, version=version, **found)

    def renew(self, version: int, model: bytes, card: Mapping[str, Any]) -> None:
        """Read the parent and the metadata again, for a version that was mended or given a card."""
        found = {"parent": parent_of(card), "metadata": file_metadata(model)}
        self._rows.update(labels, {"version": version}, **found)

    def edit(self, version: int, notes: str | None, changes: Mapping[str, str | None]) -> None:
        """Change the notes and the named tags. Other tags stay, so jobs do not undo each other."""
        before = self.of([version])[version]
        notes = before.notes if notes is None else notes
        tags = {name: text for name, text in {**before.tags, **changes}.items() if text is not None}
        if len(tags) > MAX_TAGS:
            raise LimitExceeded(f"A version takes up to {MAX_TAGS} tags, not {len(tags)}.")
        if change := _describe_edit(_texts(before.notes, before.tags), _texts(notes, tags)):
            self._rows.update(labels, {"version": version}, notes=notes, tags=tags)
            self._history.add("edit", to_version=version, reason=change)

    def tagged(self, wanted: str) -> list[int]:
        """The versions with a tag, which is given as NAME, NAME=VALUE or NAME:VALUE."""
        name, *value = re.split("[=:]", wanted, maxsplit=1)
        check_tag_name(name)
        rows = self._rows.all(select(labels.c.version, labels.c.tags))
        return [at for at, tags in rows if name in tags and (not value or tags[name] == value[0])]

    def lineages(
        self, versions: Collection[int], stored: Mapping[str, int]
    ) -> dict[int, list[Ancestor]]:
        """Each version's parent, its grandparent, and so on. `stored` has each digest's version."""
        rows = self._rows.all(select(labels.c.version, labels.c.parent))
        parents: dict[int | None, str | None] = {row.version: row.parent for row in rows}

        def lineage(version: int | None) -> list[Ancestor]:
            found: dict[str, int | None] = {}  # cards are unchecked, so parents may form a cycle
            while (digest := parents.get(version)) and digest not in found:
                found[digest] = version = stored.get(digest)
                if len(found) == MAX_LINEAGE:
                    break
            return [Ancestor(digest=digest, version=at) for digest, at in found.items()]

        return {version: lineage(version) for version in versions}


def parent_of(card: Mapping[str, Any]) -> str | None:
    """The digest of the model that a card says its own was trained from."""
    parent = card.get("parent")
    digest = parent.get("digest") if isinstance(parent, dict) else None
    found = DIGEST.fullmatch(digest.lower()) if isinstance(digest, str) else None
    return f"sha256:{found[1]}" if found and len(found[1]) == 64 else None


def file_metadata(model: bytes) -> dict[str, str]:
    """The ONNX file's metadata, truncated where it is long, since every listing carries it."""
    try:
        entries = list(read_metadata(model).items())[:MAX_METADATA]
    except InvalidModel:  # a stored file may have been damaged
        return {}
    return {_shorten(name): _shorten(text) for name, text in entries}


def _shorten(text: str) -> str:
    return f"{text[:MAX_METADATUM]}…" if len(text) > MAX_METADATUM else text


def _texts(notes: str, tags: Mapping[str, str]) -> dict[str, str]:
    return {"notes": notes, **{f"tag {name}": text for name, text in tags.items()}}


def _describe_edit(old: dict[str, str], new: dict[str, str]) -> str:
    """Each text that changes, before and after, so that the history keeps what is replaced."""
    changed = (name for name in old | new if old.get(name) != new.get(name))
    return "; ".join(
        f"{name}: {_json(old.get(name))} to {_json(new.get(name))}" for name in changed
    )


def _json(text: str | None) -> str:
    return json.dumps(text, ensure_ascii=False)
