"""The jobs behind /best-move and /review: each one's cache key, queue ticket and search."""

import math
from abc import ABC, abstractmethod
from time import monotonic
from typing import Any

import bestmove
from bestmove.games.catalogue import installed
from bestmove.search import REVISION, best_move, budget_for, default_budget
from bestmove.search.answer import Answer
from bestmove.search.review import MAX_SECONDS, review, review_budget
from bestmove_registry.errors import Overloaded
from bestmove_service.http.bodies import Body, describe_answer, describe_review
from bestmove_service.http.play_schemas import SearchRequest
from bestmove_service.inference.loaded import Model
from bestmove_service.inference.searches import (
    CLASSES,
    FAIR_SHARE,
    FIRST_PACE,
    RECHECK_SECONDS,
    SLICE_SECONDS,
    TOO_LATE,
    Ticket,
    Turn,
)
from bestmove_service.telemetry import metrics

DEADLINE_SECONDS = 10.0  # for a search, its time in the queue included
UNHINDERED_POSITIONS = 10_000  # enough for a move, where the model is too slow for its budget
REPLY_SECONDS = 1  # of a review's time, kept for writing it out


class Job(ABC):
    budget: int  # positions, for one search
    key: str  # the cache key: all that the body depends on, so no switch or upgrade needs a flush
    costly: bool  # whether it is slow enough to be worth caching in Redis

    def __init__(self, asked: SearchRequest, model: Model, arrived: float) -> None:
        self.asked, self.model, self._arrived = asked, model, arrived

    @abstractmethod
    def ticket(self) -> Ticket | None:
        """The job's ticket for the search queue, or None if it is too short to queue."""

    @abstractmethod
    def run(self, turn: Turn | None) -> tuple[Body, bool]:
        """Do the work. Returns the reply's body, and whether the time limit truncated it."""

    def _key(self, question: str) -> str:
        game, model = self.asked.game, self.model
        release = f"{bestmove.__version__}:{REVISION}"
        rules = f"{game.id}:{game.variant}:{game.fingerprint}:{installed().code[game.id]}"
        player = f"{model.version}:{model.digest}"
        return f"{release}:{rules}:{player}:{self.budget}:{self.asked.movetime}:{question}"


class MoveJob(Job):
    def __init__(self, asked: SearchRequest, model: Model, arrived: float) -> None:
        super().__init__(asked, model, arrived)
        self.budget = budget_for(model.network, asked.budget, asked.movetime, asked.level)
        self.costly = self.budget >= default_budget(model.network) and not asked.movetime
        manner = f"{asked.lines}:{asked.level}:{asked.seed}:{asked.step:d}"
        self.key = self._key(f"{asked.game.key(asked.state)}:{manner}")

    def ticket(self) -> Ticket | None:
        if not (self.budget or self.model.slow):
            return None
        spends_all, movetime = self.asked.game.tuning.spends_budget, self.asked.movetime or 0
        expected = min(FIRST_PACE * self.budget, movetime / 1000 or math.inf)
        grace = 1 if movetime else 0  # seconds, since `movetime` may be as long as the deadline
        return Ticket(
            kind=(self.model.digest, self.budget.bit_length(), movetime.bit_length()),
            deadline=self._arrived + DEADLINE_SECONDS + grace,
            expected=expected if spends_all else CLASSES[0],
            spends_all=spends_all,
        )

    def run(self, turn: Turn | None) -> tuple[Body, bool]:
        asked, model, started = self.asked, self.model, monotonic()
        answer = best_move(
            model.network.playing(asked.game),
            asked.state,
            budget=asked.budget,
            movetime=asked.movetime,
            lines=asked.lines,
            level=asked.level,
            seed=asked.seed,
            deadline=turn.ticket.deadline if turn else math.inf,
            pause=turn.pause if turn else None,
        )
        seconds = turn.ticket.seconds_run() if turn else monotonic() - started
        metrics.search_seconds(asked.game.id, model.version).observe(seconds)
        if turn and answer.truncated and not self._had_fair_share(turn.ticket, answer):
            raise Overloaded(
                f"In the time that it had, the search covered {answer.nodes:,} positions, too few "
                "for a move. Try again shortly, or with a smaller `budget`."
            )
        described = describe_answer(
            asked.game,
            asked.state,
            answer,
            version=model.version,
            digest=model.digest,
            step=asked.step,
            lines=asked.lines is not None,
        )
        return described, answer.truncated

    def _had_fair_share(self, ticket: Ticket, answer: Answer[Any]) -> bool:
        """Whether a truncated search did enough to return its move.

        Less is required of one that hardly waited, since a retry would get no further.
        """
        if self.asked.movetime and ticket.seconds_run() >= FAIR_SHARE * self.asked.movetime / 1000:
            return True
        unhindered = ticket.turn.is_set() and ticket.waited < RECHECK_SECONDS
        wanted = min(self.budget, UNHINDERED_POSITIONS) if unhindered else self.budget
        return answer.nodes >= FAIR_SHARE * wanted


class ReviewJob(Job):
    def __init__(self, asked: SearchRequest, model: Model, arrived: float) -> None:
        super().__init__(asked, model, arrived)
        self.budget = review_budget(model.network, asked.budget, asked.movetime)
        self.costly = not asked.movetime
        self.key = self._key(
            f"review:{asked.game.key(asked.history.states[0])}:{asked.history.actions}"
        )

    def ticket(self) -> Ticket:
        deadline = self._arrived + MAX_SECONDS - REPLY_SECONDS
        return Ticket(("review",), deadline, SLICE_SECONDS, spends_all=False, in_slices=True)

    def run(self, turn: Turn | None) -> tuple[Body, bool]:
        assert turn
        asked, model, ticket = self.asked, self.model, turn.ticket

        def pause() -> bool:
            if not turn.pause():
                raise Overloaded(TOO_LATE)
            return True

        judged = review(
            model.network.playing(asked.game),
            asked.history,
            budget=asked.budget,
            movetime=asked.movetime,
            deadline=ticket.deadline,
            pause=pause,
        )
        if judged.truncated and ticket.seconds_run() < FAIR_SHARE * ticket.waited:
            raise Overloaded(TOO_LATE)
        described = describe_review(
            asked.game, asked.history, judged, version=model.version, digest=model.digest
        )
        return described, judged.truncated
