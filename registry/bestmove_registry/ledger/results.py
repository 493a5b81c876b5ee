"""The results of the gate's matches, and the ratings that they give."""

from sqlalchemy import select

from bestmove.matches.contest import Result, contest_id
from bestmove.matches.ratings import ratings_from
from bestmove_registry.db.tables import matches
from bestmove_registry.gate import Rival
from bestmove_registry.ledger.rows import GameRows
from bestmove_registry.records import Elo, rounded


class Results:
    """A game's finished matches under its present rules, keyed by both orders of the digests."""

    def __init__(self, rows: GameRows) -> None:
        columns = (column for column in matches.c if column is not matches.c.scores)
        query = select(*columns).filter_by(rules=rows.game.fingerprint or "")
        self.current: dict[tuple[str, str], Result] = {}
        self._earlier: dict[tuple[str, str], Result] = {}  # by another release's search or match
        self._versions: dict[int, str] = {}
        for row in rows.all(query.where(matches.c.result.is_not(None))):
            kept = self.current if row.contest == contest_id() else self._earlier
            kept[row.newer, row.older] = result = Result(**row.result)
            kept[row.older, row.newer] = result.reversed()
            self._versions[row.older_version] = row.older

    def ratings(self, oldest: Rival) -> dict[str, Elo]:
        """Elo ratings by digest, relative to the oldest stored version or an older pruned one."""
        versions = self._versions | {oldest.version: oldest.digest}
        ratings = ratings_from(versions[min(versions)], self._earlier | self.current)
        return {digest: rounded(*rating) for digest, rating in ratings.items()}
