"""Finds the move that decided a two-player game."""

from bestmove.games.game import Game
from bestmove.games.interface.rules import A, S
from bestmove.games.reading.moves import History
from bestmove.search.review.judgements import LOSSES, Judged

LOSING, HOPELESS = -0.3, -0.5  # the values from which a side stands to lose, and has no chance
MADE_GOOD = 2 / 3  # how much a fault counts if its side later stood a chance again


def turning_point(game: Game[S, A], history: History, moves: list[Judged[A]]) -> int | None:
    """The ply of the loser's costliest fault."""
    movers = [game.without_claims().player(state) for state in history.states[:-1]]
    if not moves or (winner := _winner(game, history, moves[-1], movers[-1])) not in game.players:
        return None
    own = [ply for ply, mover in enumerate(movers) if mover != winner]
    last_chance = max((ply for ply in own if moves[ply].best.value > HOPELESS), default=0)

    def cost(ply: int) -> float:
        return moves[ply].loss * (1 if ply >= last_chance else MADE_GOOD)

    return max((ply for ply in own if moves[ply].judgement in LOSSES), key=cost, default=None)


def _winner(game: Game[S, A], history: History, last: Judged[A], mover: str | None) -> str | None:
    """The winner or a draw: by the rules, or the record's result, or the last position's value."""
    final = history.states[-1]
    if known := game.without_claims().outcome(final) or history.result or game.outcome(final):
        return known
    if last.played.value <= LOSING:
        return next(player for player in game.players if player != mover)
    return mover if -last.played.value <= LOSING else None
