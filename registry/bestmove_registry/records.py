"""The records that a registry returns. Over HTTP, they are the reply bodies."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

from bestmove.grading.grades import Grade

ACTIVE = "active"
UNPLAYED = "unplayed"  # the reason code for a match that is yet to be played; not a refusal
PAGE = 50  # versions or events, unless more or fewer are asked for


def read_reference(model: int | str) -> int | str:
    """A version's number, even if it came as a string of digits, or else an alias as stored."""
    if isinstance(model, int):
        return model
    return int(model) if re.fullmatch(r"[0-9]{1,18}", model) else model.lower()


def digest_of(model: bytes) -> str:
    return f"sha256:{hashlib.sha256(model).hexdigest()}"


class Reason(TypedDict):
    code: str
    detail: str


class Elo(TypedDict):
    """An Elo difference, and its 95% confidence interval."""

    elo: int
    low: int
    high: int


def rounded(elo: float, low: float, high: float) -> Elo:
    return Elo(elo=round(elo), low=round(low), high=round(high))


class MatchSummary(Elo):
    against: int  # a version
    games: int
    wins: int
    draws: int
    losses: int


class Verdict(TypedDict):
    passed: bool
    reasons: list[Reason]  # why not
    gain: bool  # it passes, and is clearly better than the active version
    match: MatchSummary | None  # against that version


class Ancestor(TypedDict):
    digest: str
    version: int | None  # None for a model that is not stored here


@dataclass(frozen=True)
class Record:
    """One version, without its bytes."""

    game: str
    version: int
    digest: str
    name: str | None  # a label, taken from the card
    size: int  # bytes
    created_at: str  # ISO 8601, in UTC
    card: dict[str, Any]  # what the pusher says
    grade: Grade  # what the registry measured
    gate: Verdict  # against the version that is active now
    lineage: list[Ancestor]  # its parent, then that one's, and so on
    rating: Elo | None  # relative to the game's first version, if matches connect the two
    # These three are None for a caller with no token.
    notes: str | None
    tags: dict[str, str] | None
    metadata: dict[str, str] | None  # the ONNX file's own metadata

    def public(self) -> "Record":
        return replace(self, notes=None, tags=None, metadata=None)


class Rollout(TypedDict):
    version: int
    percent: float  # of the requests for `active`
    auto: NotRequired[bool]  # present if it climbs and ends by itself


Standing: TypeAlias = Literal["too_early", "worse", "not_worse"]
Ending: TypeAlias = Literal["activated", "stopped", "expired", "replaced"]


class Difference(TypedDict):
    """The rollout's score less the active version's, with its 95% interval."""

    score: float
    low: float
    high: float


class LevelResult(TypedDict):
    version: int
    level: str
    games: int
    score: float  # from 0 to 1, with a draw as half


class RolloutProgress(TypedDict):
    """How a rollout is doing, or how it stood at its end."""

    version: int
    percent: float
    auto: bool
    expires_at: str | None  # when an automatic one is stopped, if it is still undecided
    verdict: Standing
    difference: Difference | None
    results: list[LevelResult]
    ended: str | None  # when
    ending: Ending | None


def plain_percent(percent: float) -> float:
    """A whole percentage as an int, so that it is written as 10 and not 10.0."""
    return percent if percent % 1 else int(percent)


def holds_back(current: Rollout | None, version: int, percent: float | None, auto: bool) -> bool:
    """Whether a change only keeps or lowers the rollout's share, by hand. That is never gated."""
    if not current or current["version"] != version or auto or percent is None:
        return False
    return percent <= current["percent"]


@dataclass(frozen=True)
class Listing:
    aliases: dict[str, int]
    versions: list[Record]  # one page, newest first
    rolled_back: list[str]  # the digests that fail the gate until forced, even if pruned
    best: list[int]  # the versions that `worse_than_best` looks at
    rollout: Rollout | None
    rollback_to: int | None  # the version that serves everyone after a rollback

    def public(self) -> "Listing":
        return replace(self, versions=[each.public() for each in self.versions])


@dataclass(frozen=True)
class Switch:
    alias: str
    version: int | None  # None once the alias is removed
    previous: int | None


Event = TypedDict(
    "Event",
    {
        "id": int,
        "at": str,
        "actor": str,
        "event": str,
        "alias": str | None,
        "from": int | None,
        "to": int | None,
        "reason": str | None,
        "forced": bool,
        "percent": float | None,  # of a rollout
        "progress": RolloutProgress | None,  # of a rollout, as it ends or climbs by itself
    },
)


@dataclass(frozen=True)
class Worker:
    """A live worker, on any replica, as it last reported."""

    id: str
    seen_at: str
    serving: dict[str, int]  # game → its active version
    faults: list[str]  # why it is not following the registry, if it is not
    rolling_out: dict[str, int] = field(default_factory=dict)  # game → version


@dataclass(frozen=True)
class Pointers:
    """Every alias, digest and rollout: what a worker polls to notice a change."""

    registry_id: str
    last_event: int  # reveals even a change that was undone between two polls
    aliases: dict[tuple[str, str], int]  # (game, alias) → version
    digests: dict[tuple[str, int], str]  # (game, version) → digest
    rollouts: dict[str, Rollout] = field(default_factory=dict)  # by game
