"""A game's stored models, with their labels and the exam that graded them."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import delete, func, insert, select, update

from bestmove.errors import InvalidModel
from bestmove.grading.grades import Grade
from bestmove_registry.db.tables import (
    exams,
    labels,
    versions,
)
from bestmove_registry.labels import describe_edit, file_metadata, merge_tags, parent_of
from bestmove_registry.records import digest_of
from bestmove_registry.rows import GameRows

RECORD = [column for column in versions.c if column is not versions.c.model]


def check_digest(game_id: str, version: int, digest: str, model: object) -> bytes:
    if not isinstance(model, bytes) or digest_of(model) != digest:
        raise InvalidModel(
            f"Version {version} of {game_id} is damaged: its bytes no longer match its digest. "
            "To mend it, push the same file again."
        )
    return model


class StoredVersions(GameRows):
    def model(self, version: int) -> bytes:
        row = self._row(version, versions.c.digest, versions.c.model)
        return check_digest(self._game.id, version, row.digest, row.model)

    def digests(self) -> dict[str, int]:
        """Every stored digest, and its version."""
        rows = self._rows(select(versions.c.digest, versions.c.version))
        return {row.digest: row.version for row in rows}

    def store(self, model: bytes, card: dict[str, Any], grade: Grade) -> tuple[int, bool]:
        """The version of these bytes, and whether it is new.

        A stored copy is mended if it is damaged, and takes the card if it has none.
        """
        digest = digest_of(model)
        if version := self.digests().get(digest):
            stored = update(versions).filter_by(game=self._game.id, version=version)
            self._connection.execute(stored.where(versions.c.model != model).values(model=model))
            if card and not self._row(version, versions.c.card).card:
                self._connection.execute(stored.values(card=card))
                self._note("card", to_version=version)
            # An older replica stores no labels.
            parent = parent_of(self._row(version, versions.c.card).card)
            self._label(version, parent=parent, metadata=file_metadata(model))
            return version, False
        [(newest,)] = self._rows(select(func.max(versions.c.version)).select_from(versions))
        version = (newest or 0) + 1
        self._connection.execute(
            insert(versions).values(
                game=self._game.id,
                version=version,
                digest=digest,
                size=len(model),
                created_at=datetime.now(UTC),
                card=card,
                grade=grade,
                model=model,
            )
        )
        self._label(version, parent=parent_of(card), metadata=file_metadata(model))
        self._note("push", to_version=version)
        return version, True

    def edit(self, version: int, notes: str | None, tags: Mapping[str, str | None]) -> None:
        stored = self._rows(select(labels.c.notes, labels.c.tags).filter_by(version=version))
        before: dict[str, Any] = stored[0]._asdict() if stored else {"notes": "", "tags": {}}
        after = {"notes": before["notes"] if notes is None else notes}
        after["tags"] = merge_tags(before["tags"], tags)
        if change := describe_edit(before, after):
            self._label(version, **after)
            self._note("edit", to_version=version, reason=change)

    def _label(self, version: int, **values: object) -> None:
        key = {"game": self._game.id, "version": version}
        if not self._connection.execute(update(labels).filter_by(**key).values(values)).rowcount:
            self._connection.execute(insert(labels).values(**key, **values))

    def regrade(self, digest: str, grade: Grade) -> None:
        stored = update(versions).filter_by(game=self._game.id, digest=digest)
        self._connection.execute(stored.values(grade=grade))

    def prune(self, version: int) -> None:
        self._connection.execute(delete(versions).filter_by(game=self._game.id, version=version))
        self._note("prune", from_version=version)

    # The exam, in a game that is not built in

    def exam(self) -> str | None:
        kept = select(exams.c.questions).filter_by(rules=self._game.fingerprint)
        return next((row.questions for row in self._rows(kept)), None)

    def keep_exam(self, questions: str) -> None:
        if self.exam() is None:
            key = {"game": self._game.id, "rules": self._game.fingerprint}
            self._connection.execute(insert(exams).values(**key, questions=questions))
