"""Relabels the chess exam with Stockfish, since `tactics.py`'s labels favour counting material.

python -m bestmove.grading.making.tactics chess | python -m bestmove.grading.making.relabel
"""

import csv
import sys

from bestmove.matches.uci import Engine

DEPTH = 9
HALF_WON = 200  # the lead in centipawns that is worth 0.5
MARGIN = 0.15  # how far below the best a right move may be: a third of a pawn if level, more if won


def right_moves(engine: Engine, fen: str) -> list[str]:
    """The moves that are about as good as the best; none if that is most of them."""
    engine.new_game()
    [lines] = engine.analyse([(fen, f"depth {DEPTH}")])
    worths = {moves[0]: score / (abs(score) + HALF_WON) for score, moves in lines}
    right = [move for move, worth in worths.items() if worth > max(worths.values()) - MARGIN]
    return sorted(right) if 2 * len(right) <= len(worths) else []


if __name__ == "__main__":
    stockfish = Engine("stockfish", {"MultiPV": "256"})
    print("state,winning_actions")
    for row in csv.DictReader(sys.stdin):
        if moves := right_moves(stockfish, row["state"]):
            print(f'"{row["state"]}",{" ".join(moves)}', flush=True)
