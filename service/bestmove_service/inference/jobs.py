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
from bestmove_service.inference.searches import BUSY, RECHECK_SECONDS, Lane, Pause, Ticket
from bestmove_service.telemetry import metrics

DEADLINE_SECONDS = 10.0  # for a search, its time in the queue included
FAIR_SHARE = 0.5  # of its budget: a search that is cut off before that gives no move
UNHINDERED_POSITIONS = 10_000  # enough for a move, where the model is too slow for its budget
REPLY_SECONDS = 1  # of a review's time, kept for writing it out
ORDINARY_MOVETIME = 250  # milliseconds; a search that asks for more is a long one
# A search that is likely to end within QUICK_SECONDS is first tried without a thread, which would
# cost more than the search.
QUICK_SECONDS, QUICK_BUDGET = 0.002, 1000


class Job(ABC):
    budget: int  # positions, for one search
    key: str  # the cache key: all that the body depends on, so no switch or upgrade needs a flush
    costly: bool  # whether it is slow enough to be worth caching in Redis

    def __init__(self, asked: SearchRequest, model: Model, arrived: float) -> None:
        self.asked, self.model, self._arrived = asked, model, arrived

    def try_at_once(self) -> Body | None:
        """The reply's body, if it can be had so quickly that it may hold up the event loop."""
        return None

    @abstractmethod
    def ticket(self, client: str) -> Ticket:
        """The job's ticket for the search queue."""

    @abstractmethod
    def run(self, ticket: Ticket, pause: Pause) -> tuple[Body, bool]:
        """Do the work. Returns the reply's body, and whether the time limit truncated it."""

    def _seconds_run(self, ticket: Ticket) -> float:
        return monotonic() - self._arrived - ticket.waited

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

    def try_at_once(self) -> Body | None:
        game, started = self.asked.game, monotonic()
        if self.model.slow or not game.compiled:  # a user's rules may be slow, or hang
            return None
        quick = self.budget <= QUICK_BUDGET or game.small or not game.tuning.spends_budget
        if self.budget and not (quick and self.model.network.dense):
            return None
        answer = self._search(started + QUICK_SECONDS, None)
        return None if answer.truncated else self._describe(answer, monotonic() - started)

    def ticket(self, client: str) -> Ticket:
        movetime = self.asked.movetime or math.inf
        ordinary = (
            self.budget <= default_budget(self.model.network) or movetime <= ORDINARY_MOVETIME
        )
        grace = 1 if self.asked.movetime else 0  # seconds, since it may be as long as the deadline
        deadline = self._arrived + DEADLINE_SECONDS + grace
        return Ticket(
            client, self.asked.game.id, Lane.ORDINARY if ordinary else Lane.LONG, deadline
        )

    def run(self, ticket: Ticket, pause: Pause) -> tuple[Body, bool]:
        answer = self._search(ticket.deadline, pause)
        if answer.truncated and not self._had_fair_share(ticket, answer):
            raise Overloaded(
                f"In the time that it had, the search covered {answer.nodes:,} positions, too few "
                "for a move. Try again shortly, or with a smaller `budget`."
            )
        return self._describe(answer, self._seconds_run(ticket)), answer.truncated

    def _search(self, deadline: float, pause: Pause | None) -> Answer[Any]:
        asked = self.asked
        return best_move(
            self.model.network.playing(asked.game),
            asked.state,
            budget=asked.budget,
            movetime=asked.movetime,
            lines=asked.lines,
            level=asked.level,
            seed=asked.seed,
            deadline=deadline,
            pause=pause,
        )

    def _describe(self, answer: Answer[Any], seconds: float) -> Body:
        asked, model = self.asked, self.model
        metrics.search_seconds(asked.game.id, model.version).observe(seconds)
        return describe_answer(
            asked.game,
            asked.state,
            answer,
            version=model.version,
            digest=model.digest,
            step=asked.step,
            lines=asked.lines is not None,
        )

    def _had_fair_share(self, ticket: Ticket, answer: Answer[Any]) -> bool:
        """Whether a truncated search did enough to return its move.

        Less is required of one that hardly waited, since a retry would get no further.
        """
        movetime = self.asked.movetime
        if movetime and self._seconds_run(ticket) >= FAIR_SHARE * movetime / 1000:
            return True
        unhindered = ticket.waited < RECHECK_SECONDS
        wanted = min(self.budget, UNHINDERED_POSITIONS) if unhindered else self.budget
        return answer.nodes >= FAIR_SHARE * wanted


class ReviewJob(Job):
    def __init__(self, asked: SearchRequest, model: Model, arrived: float) -> None:
        super().__init__(asked, model, arrived)
        self.budget = review_budget(model.network, asked.budget, asked.movetime)
        self.costly = not asked.movetime
        states, actions, result = asked.history
        self.key = self._key(f"review:{asked.game.key(states[0])}:{actions}:{result}")

    def ticket(self, client: str) -> Ticket:
        deadline = self._arrived + MAX_SECONDS - REPLY_SECONDS
        return Ticket(client, self.asked.game.id, Lane.REVIEW, deadline)

    def run(self, ticket: Ticket, pause: Pause) -> tuple[Body, bool]:
        asked, model = self.asked, self.model
        judged = review(
            model.network.playing(asked.game),
            asked.history,
            budget=asked.budget,
            movetime=asked.movetime,
            deadline=ticket.deadline,
            pause=pause,
        )
        if judged.truncated and self._seconds_run(ticket) < FAIR_SHARE * ticket.waited:
            raise Overloaded(BUSY)
        described = describe_review(
            asked.game, asked.history, judged, version=model.version, digest=model.digest
        )
        return described, judged.truncated
