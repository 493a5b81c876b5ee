"""Whether what a review proves is true."""

from collections.abc import Iterator
from random import Random

from benchmarks.page import Row
from bestmove import load_network
from bestmove.games.reading.moves import play_through
from bestmove.games.reading.records import GameRecord
from bestmove.grading.exams import questions
from bestmove.search.review import review
from tests.oracles import result
from tests.positions import SOLITAIRE, TIC_TAC_TOE, open_tic_tac_toe_states


def proofs() -> Iterator[Row]:
    """Each case is a position, a move, what that leads to, and what the best move does."""
    cases = []
    for state in dict.fromkeys(map(TIC_TAC_TOE.canonical, open_tic_tac_toe_states())):
        results = {action: result(state, action) for action in TIC_TAC_TOE.actions(state)}
        best = max(results.values(), key=["loss", "draw", "win"].index)
        cases += [(state, action, ours, best) for action, ours in results.items()]
    yield _check(TIC_TAC_TOE, cases)
    rng, ends, cases = Random(0), ("loss", "win"), []
    for state, right in ((each.state, each.right) for each in questions(SOLITAIRE)):
        action = rng.choice(SOLITAIRE.actions(state))
        cases.append((state, action, ends[action in right], ends[bool(right)]))
    yield _check(SOLITAIRE, cases)


def _check(game, cases) -> Row:
    network, proven, wrong = load_network(game), 0, 0
    for state, action, ours, best in cases:
        [move] = review(network, play_through(game, state, GameRecord([action]))).moves
        whole = bool(move.played.proven and move.best.proven)
        proven += whole
        wrong += (
            move.played.proven not in (None, ours)
            or move.best.proven not in (None, best)
            or (move.judgement == "blunder") != (whole and ours != best)
        )
    counts = {"moves": len(cases), "proven": proven, "wrong": wrong}
    return {"game": game.id} | {name: f"{number:,}" for name, number in counts.items()}
