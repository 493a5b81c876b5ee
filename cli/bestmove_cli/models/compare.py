"""`bestmove models compare`"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import click

from bestmove.games.game import AnyGame
from bestmove.grading.contract import check
from bestmove.grading.grades import Attempt, grade_attempts, take_exam
from bestmove.matches.play import match_budget, play_game, searching
from bestmove.search import settle_budget
from bestmove_cli.match.results import games_option, seed_option, summarise
from bestmove_cli.shared.arguments import game_argument, json_option
from bestmove_cli.shared.output import describe_grade, print_result
from bestmove_cli.shared.registries import chosen_registry
from bestmove_cli.shared.sources import find_source

SHOWN = 10  # positions, unless the result is JSON


@click.command()
@game_argument
@click.argument("first")
@click.argument("second")
@games_option
@click.option(
    "--budget", type=int, help="Positions to search, for both.  [default: as in the gate]"
)
@seed_option
@json_option
def compare(
    game: AnyGame, first: str, second: str, games: int, budget: int | None, seed: int, as_json: bool
) -> None:
    """Grade two models, show where only one is right, and with two players play a match.

    Each is a version, an alias or an ONNX file.
    """
    settle_budget(game, budget)
    registry = cache(chosen_registry)
    sources = [find_source(game, word, registry) for word in (first, second)]
    names = [each.name for each in sources]
    networks = [check(game, each.model) for each in sources]
    attempts = [list(take_exam(network)) for network in networks]
    grades = list(map(grade_attempts, networks, attempts))
    differences = list(_differences(game, *attempts))
    result = {"models": names, "grades": grades, "differences": differences, "match": None}
    lines = [f"{name}: {describe_grade(each)}" for name, each in zip(names, grades, strict=True)]
    lines += _describe(names, differences)
    if game.players:
        budgets = [match_budget(each) if budget is None else budget for each in networks]
        players = list(map(searching, networks, budgets))
        played = (play_game(game, players, seed, n, adjudicate=True) for n in range(games))
        result["match"], said = summarise(names, max(budgets), [each.score for each in played])
        lines += said
    print_result(as_json, result, *lines)


def _differences(
    game: AnyGame, first: list[Attempt[Any, Any]], second: list[Attempt[Any, Any]]
) -> Iterator[dict[str, Any]]:
    for pair in zip(first, second, strict=True):
        if pair[0].passed != pair[1].passed:
            state = pair[0].question.state
            yield {
                "state": game.write(state),
                "budget": pair[0].budget,
                "played": [game.name(state, each.action) for each in pair],
                "passed": [each.passed for each in pair],
            }


def _describe(names: Sequence[str], differences: list[dict[str, Any]]) -> Iterator[str]:
    firsts = sum(each["passed"][0] for each in differences)
    yield (
        f"They differ on {len(differences):,} of the exam's questions: {names[0]} alone passes "
        f"{firsts:,}, and {names[1]} alone {len(differences) - firsts:,}."
    )
    for each in differences[:SHOWN]:
        winner = each["passed"].index(True)
        yield (
            f"  {each['state']} at budget {each['budget']}: {names[winner]} passes with "
            f"{each['played'][winner]}, and the other fails with {each['played'][1 - winner]}"
        )
    if len(differences) > SHOWN:
        yield f"  and {len(differences) - SHOWN:,} more, which --json lists"
