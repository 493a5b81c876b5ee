"""Decides whether a model may take the place of the active one, and whether it is a gain.

Where the exam measures the truth, it compares grades. In any other game it goes by matches.
Each switch may lose a little to the last. So that those losses do not add up, a model is also
measured against the best that has been active.
"""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bestmove.errors import UnknownModel
from bestmove.games.game import AnyGame
from bestmove.grading import strength
from bestmove.grading.grades import SEARCHES, Grade, exam_id
from bestmove.matches.contest import Result
from bestmove.matches.statistics import Z
from bestmove_registry.errors import GateFailed, MatchPending, how_to_get_a_model
from bestmove_registry.records import UNPLAYED, MatchSummary, Reason, Record, Verdict, rounded

# A two-player model's outputs must reach at least the first each side of 0, and at most the second.
LEAST_REACH, MOST_REACH = 0.2, 1.5
LOPSIDED = 3  # how many times further they may go one way than the other


def is_current(game: AnyGame, grade: Grade) -> bool:
    """Whether the grade is from this release's exam, and so need not be measured again."""
    return grade["exam"] == exam_id(game)


def fits(game: AnyGame, grade: Grade) -> bool:
    """Whether a grade's model was stored under the game's present rules and encoding."""
    return game.has_fingerprint(grade.get("rules"))


def require_fit(game: AnyGame, record: Record) -> None:
    if not fits(game, record.grade):
        raise UnknownModel(
            f"Version {record.version} of {game.id} is for other rules or another encoding than "
            f"the game has now. {how_to_get_a_model(game)}"
        )


def require_pass(subject: str, verdict: Verdict, grade: Grade, active_grade: Grade | None) -> None:
    """Raises `GateFailed`, or `MatchPending` where only a match stands in the way."""
    if not (reasons := verdict["reasons"]):
        return
    details = " ".join(each["detail"] for each in reasons)
    if reasons[0]["code"] == UNPLAYED:
        raise MatchPending(f"{subject} has no verdict yet. {details}")
    findings = {"reasons": reasons, "match": verdict["match"], "grade": grade}
    raise GateFailed(
        f"{subject} fails the gate. {details}", findings | {"active_grade": active_grade}
    )


class Rival(NamedTuple):
    """A version that a model is measured against."""

    version: int
    digest: str
    grade: Grade


def best_of(game: AnyGame, rivals: Iterable[Rival]) -> list[Rival]:
    """The rivals with the highest score and the highest strength, among current grades."""
    current = [each for each in rivals if is_current(game, each.grade)]
    keys = (lambda x: x.grade["score"]), (lambda x: x.grade.get("strength", x.grade["score"]))
    tops = (max(current, key=key) for key in keys if current)
    return list({each.version: each for each in tops}.values())


def stale_contenders(game: AnyGame, rivals: Sequence[Rival]) -> list[Rival]:
    """The rivals with stale grades that score near the top: highest first, and then oldest."""
    if (tolerance := game.exam.tolerance) is None:  # matches decide
        return []
    ranked = sorted(rivals, key=lambda each: (-each.grade["score"], each.version))
    near = (x for x in ranked if x.grade["score"] >= ranked[0].grade["score"] - tolerance)
    return [each for each in near if not is_current(game, each.grade)]


@dataclass(frozen=True)
class Gate:
    """A game's gate, as it stands at one moment."""

    game: AnyGame
    active: Rival | None  # None if a user's game has no active version for its present rules
    best: Sequence[
        Rival
    ]  # the best of the unbarred versions that have been active: by grade, or else the last gain
    rolled_back: Collection[str]  # digests
    results: Mapping[tuple[str, str], Result] = field(default_factory=dict)  # by the two digests

    def judge(self, digest: str, grade: Grade) -> Verdict:
        reasons = list(self._reasons(digest, grade))
        if not reasons and (rival := self.unplayed(digest, grade)):
            detail = (
                f"Its match against version {rival.version} is not finished. A switch plays it."
            )
            reasons = [Reason(code=UNPLAYED, detail=detail)]
        result = self.results.get((digest, self.active.digest)) if self.active else None
        return Verdict(
            passed=not reasons,
            reasons=reasons,
            gain=not reasons and self._is_better(grade, result),
            match=_summary(self.active, result) if self.active and result else None,
        )

    def unplayed(self, digest: str, grade: Grade) -> Rival | None:
        """The rival of the next match that a verdict needs, if any."""
        if self.game.exam.by_match and fits(self.game, grade):
            for rival in self._rivals(digest):
                if (digest, rival.digest) not in self.results:
                    return rival
        return None

    def _rivals(self, digest: str) -> list[Rival]:
        """The active version, and then the best, unless the first match has been decisive."""
        if not self.active or digest == self.active.digest:
            return []
        if (result := self.results.get((digest, self.active.digest))) and (
            result.better or result.worse
        ):
            return [self.active]
        others = (each for each in self.best if each.digest not in (digest, self.active.digest))
        return [self.active, *others]

    def _reasons(self, digest: str, grade: Grade) -> Iterator[Reason]:
        if digest in self.rolled_back:
            yield Reason(
                code="rolled_back",
                detail="An operator rolled it back, or an operator or its own results stopped its "
                "rollout, so only `force` with a reason puts it back.",
            )
        if not fits(self.game, grade):
            detail = "The game's rules or encoding have changed since it was stored."
            yield Reason(code="rules_changed", detail=detail)
        elif not is_current(self.game, grade):
            yield self._stale("Its grade", grade)
        else:
            yield from self._by_itself(grade)
            yield from self._against_rivals(digest, grade)

    def _by_itself(self, grade: Grade) -> Iterator[Reason]:
        score, floor = grade["score"], self.game.exam.floor
        if self.game.lowest_value < 0 and not _on_scale(*grade["outputs"]):
            lowest, highest = grade["outputs"]
            yield Reason(
                code="wrong_scale",
                detail=f"Its outputs run from {lowest:.3g} to {highest:.3g}, and must run from -1, "
                "where the mover loses, to 1. For a chance of winning p, give 2p - 1.",
            )
        if score < floor:
            yield Reason(
                code="below_floor",
                detail=f"Its score of {score:.2%} is below the floor of {floor:.0%}.",
            )
        if grade.get("alone", 0) < grade.get("floor", 0):
            yield Reason(
                code="below_floor",
                detail=f"With no search it scores {grade['alone']:.2%}, and the floor is "
                f"{grade['floor']:.1%}, which is well above chance. Train it for longer.",
            )

    def _against_rivals(self, digest: str, grade: Grade) -> Iterator[Reason]:
        for rival in self._rivals(digest):
            code, name = "worse_than_active", f"the active version {rival.version}"
            if rival != self.active:
                code = "worse_than_best"
                name = f"version {rival.version}, the best that has been active,"
            if (tolerance := self.game.exam.tolerance) is None:
                detail = _defeat(self.results.get((digest, rival.digest)), name)
            elif is_current(self.game, rival.grade):
                detail = self._shortfall(grade, rival.grade, tolerance, name)
            else:
                detail = None
                yield self._stale(f"The grade of {name}", rival.grade)
            if detail:
                yield Reason(code=code, detail=detail)
                if rival != self.active:  # report at most one of the best
                    return

    def _shortfall(self, ours: Grade, theirs: Grade, allowed: float, name: str) -> str | None:
        if round(theirs["score"] - ours["score"], 5) > allowed:
            return (
                f"It scores {ours['score']:.2%} and {name} scores {theirs['score']:.2%}; the "
                f"tolerance is {allowed:.0%}."
            )
        if _lead_in_strength(theirs, ours) > strength.TOLERANCE:
            return (
                f"Its strength is {ours['strength']:.1%} and {name} has {theirs['strength']:.1%}; "
                f"the tolerance is {strength.TOLERANCE:.0%}."
            )
        return None

    def _is_better(self, grade: Grade, result: Result | None) -> bool:
        """Whether a passing model clearly beats the active version. Any model beats none."""
        if not self.active:
            return True
        if self.game.exam.by_match:
            return bool(result and result.better)
        theirs = self.active.grade
        rise = grade["score"] - theirs["score"]
        if self.game.exam.whole:  # its exam is the whole game, and has no noise
            return rise > 0 or (rise == 0 and _lead_in_strength(grade, theirs) > strength.TOLERANCE)
        return rise > Z * math.sqrt(_variance(grade) + _variance(theirs))

    def _stale(self, subject: str, grade: Grade) -> Reason:
        return Reason(
            code="stale_grade",
            detail=f"{subject} is from {grade['exam']}, not {exam_id(self.game)}. A switch "
            "measures it again.",
        )


def _on_scale(lowest: float, highest: float) -> bool:
    less, more = sorted((-lowest, highest))
    return less >= max(LEAST_REACH, more / LOPSIDED) and more <= MOST_REACH


def _lead_in_strength(one: Grade, other: Grade) -> float:
    return round(one.get("strength", 0) - other.get("strength", 0), 5)


def _variance(grade: Grade) -> float:
    """The sampling variance of a grade's `score`, which is the mean of two sampled pass rates."""
    samples = (grade["alone"], grade["positions"]), (grade["with_search"], SEARCHES)
    return sum(share * (1 - share) / size for share, size in samples) / 4


def _defeat(result: Result | None, name: str) -> str | None:
    if not (result and result.worse):
        return None
    return (
        f"Against {name} it won {result.wins}, drew {result.draws} and lost {result.losses}, "
        f"which is {result.elo:+.0f} Elo."
    )


def _summary(rival: Rival, result: Result) -> MatchSummary:
    wins, draws, losses = result.wins, result.draws, result.losses
    elo = rounded(result.elo, result.low, result.high)
    games = wins + draws + losses
    return {
        "against": rival.version,
        "games": games,
        "wins": wins,
        "draws": draws,
        "losses": losses,
        **elo,
    }
