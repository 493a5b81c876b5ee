"""A game's stored models, their grades, and the exam that graded them."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Column, select

from bestmove.errors import InvalidModel
from bestmove.grading.grades import Grade
from bestmove_registry.db.tables import LARGEST, exams, versions
from bestmove_registry.errors import unknown_model
from bestmove_registry.gate import Rival, fits
from bestmove_registry.ledger.history import EventLog
from bestmove_registry.ledger.labels import Labels
from bestmove_registry.ledger.rows import AnyRow, GameRows
from bestmove_registry.records import digest_of

RECORD = [column for column in versions.c if column is not versions.c.model]
RIVAL = versions.c.version, versions.c.digest, versions.c.grade


def check_digest(game_id: str, version: int, digest: str, model: object) -> bytes:
    """The model, unless its bytes have changed since it was stored."""
    if not isinstance(model, bytes) or digest_of(model) != digest:
        raise InvalidModel(
            f"Version {version} of {game_id} is damaged: its bytes no longer match its digest. "
            "To mend it, push the same file again."
        )
    return model


class Versions:
    def __init__(self, rows: GameRows, history: EventLog, labels: Labels) -> None:
        self._rows, self._game, self._history, self._labels = rows, rows.game, history, labels

    def row(self, version: int, *columns: Column[Any]) -> AnyRow:
        """These columns, by default all but the model, or `UnknownModel`."""
        query = select(*columns or RECORD).filter_by(version=version)
        if 1 <= version <= LARGEST and (row := self._rows.first(query)):
            return row
        raise unknown_model(self._game, version)

    def page(
        self, limit: int, before: int | None, among: Collection[int] | None, digest: str | None
    ) -> list[AnyRow]:
        query = select(*RECORD)
        if digest is not None:
            query = query.where(versions.c.digest.startswith(digest))
        if among is not None:
            query = query.where(versions.c.version.in_(among))
        return self._rows.page(query, versions.c.version, limit, before)

    def model(self, version: int) -> bytes:
        row = self.row(version, versions.c.digest, versions.c.model)
        return check_digest(self._game.id, version, row.digest, row.model)

    def digests(self) -> dict[str, int]:
        """Every stored digest, and its version."""
        rows = self._rows.all(select(versions.c.digest, versions.c.version))
        return {row.digest: row.version for row in rows}

    def fitting(self, among: Collection[int]) -> list[Rival]:
        """Those of these versions that are for the game's present rules, newest first."""
        query = select(*RIVAL).where(versions.c.version.in_(among))
        rows = self._rows.all(query.order_by(versions.c.version.desc()))
        return [Rival(*row) for row in rows if fits(self._game, row.grade)]

    def oldest(self) -> Rival | None:
        """The first stored version that is for the game's present rules."""
        for version in sorted(self.digests().values()):
            if found := self.fitting([version]):
                return found[0]
        return None

    def store(self, model: bytes, card: dict[str, Any], grade: Grade) -> tuple[int, bool]:
        """Store a model, unless it is stored already. Returns its version and whether it is new."""
        stored, digest = self.digests(), digest_of(model)
        if version := stored.get(digest):
            self._mend(version, model, card)
            return version, False
        version = max(stored.values(), default=0) + 1
        facts = {"digest": digest, "size": len(model), "created_at": datetime.now(UTC)}
        self._rows.insert(versions, version=version, card=card, grade=grade, model=model, **facts)
        self._labels.add(version, model, card)
        self._history.add("push", to_version=version)
        return version, True

    def _mend(self, version: int, model: bytes, card: dict[str, Any]) -> None:
        """Replace a damaged copy, and give the card to a version that has none."""
        stored = self.row(version, versions.c.model, versions.c.card)
        if stored.model != model:
            self._rows.update(versions, {"version": version}, model=model)
        if card and not stored.card:
            self._rows.update(versions, {"version": version}, card=card)
            self._history.add("card", to_version=version)
        self._labels.renew(version, model, stored.card or card)

    def regrade(self, digest: str, grade: Grade) -> None:
        self._rows.update(versions, {"digest": digest}, grade=grade)

    def delete(self, version: int) -> None:
        self._rows.delete(versions, version=version)
        self._history.add("prune", from_version=version)

    def exam(self) -> str | None:
        """The exam that is kept for a user's game under its present rules, as CSV."""
        row = self._rows.first(select(exams.c.questions).filter_by(rules=self._game.fingerprint))
        return row.questions if row else None

    def keep_exam(self, questions: str) -> None:
        if self.exam() is None:
            self._rows.insert(exams, rules=self._game.fingerprint, questions=questions)
