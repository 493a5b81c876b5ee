"""How well and how fast solitaire is played at one budget, beside an untrained network.

Each exam position is played to its end, asking for the best move at every turn. Times are those
of the first search, in this process. Every proof is checked against the exam's labels.
"""

import argparse
import statistics
from dataclasses import dataclass, field
from time import perf_counter

import torch

from bestmove import best_move, find_game, load_network
from bestmove.grading.exams import Question, questions
from bestmove.network import Network
from bestmove_training.export import export
from bestmove_training.networks import ValueNetwork

GAME = find_game("solitaire")


@dataclass
class Tally:
    milliseconds: list[float] = field(default_factory=list)
    proven: int = 0
    solved: int = 0
    wrong: int = 0


def sit(network: Network[int, int], exam: list[Question[int, int]], budget: int | None) -> Tally:
    tally = Tally()
    for question in exam:
        state, started = question.state, perf_counter()
        answer = best_move(network, state, budget=budget)
        tally.milliseconds.append(1000 * (perf_counter() - started))
        tally.proven += answer.proven is not None
        tally.wrong += sum(
            (choice.proven == "win") != (choice.action in question.right)
            for choice in answer.ranking
            if choice.proven
        )
        if answer.proven == "win":
            tally.wrong += GAME.replay(state, answer.line) != GAME.goal
        while question.right and answer.action is not None and answer.proven != "loss":
            state = GAME.step(state, answer.action)
            answer = best_move(network, state, budget=budget)
        tally.solved += state == GAME.goal
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="an ONNX file; the default is the starter")
    parser.add_argument("--budget", type=int, help="the default is the game's")
    parser.add_argument("--stride", type=int, default=1, help="take every Nth position")
    options = parser.parse_args()

    torch.manual_seed(0)
    untrained = ValueNetwork(GAME.features, hidden=(256, 256, 256), lowest=0).eval()
    networks = {
        "trained": load_network(GAME, options.model),
        "untrained": Network(GAME, export(GAME, untrained)),
    }
    exam = questions(GAME)[:: options.stride]
    parts = {
        "solvable": [question for question in exam if question.right],
        "lost": [question for question in exam if not question.right],
    }
    print(
        "| positions | network | solved | proven | wrong proofs | median ms | p99 ms | time ratio |"
    )
    print("|" + " --- |" * 8)
    for part, asked in parts.items():
        medians = []
        for name, network in networks.items():
            tally = sit(network, asked, options.budget)
            medians.append(statistics.median(tally.milliseconds))
            print(
                f"| {len(asked):,} {part} | {name} | {tally.solved / len(asked):.2%} "
                f"| {tally.proven / len(asked):.2%} | {tally.wrong} | {medians[-1]:.1f} "
                f"| {statistics.quantiles(tally.milliseconds, n=100)[-1]:.0f} "
                f"| {medians[-1] / medians[0]:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
