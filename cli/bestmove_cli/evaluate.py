"""`bestmove evaluate`"""

from functools import cache
from pathlib import Path

import click

from bestmove.errors import BestmoveError
from bestmove.games.interface import AnyGame
from bestmove.grading.grades import Grade, exam_id
from bestmove.loading import read_model
from bestmove_cli.arguments import game_argument, json_option
from bestmove_cli.output import describe_grade, describe_verdict, print_result
from bestmove_cli.registries import chosen_registry
from bestmove_cli.sources import registry_reference
from bestmove_registry import grader
from bestmove_registry.errors import Unauthorized
from bestmove_registry.gate import Gate, Rival, fits, require_fit
from bestmove_registry.interface import Registry
from bestmove_registry.records import ACTIVE, Record, digest_of


@click.command()
@game_argument
@click.argument("model")
@click.option(
    "--against",
    type=click.Choice([ACTIVE]),
    help="Give the gate's verdict; exit with 3 if it fails.",
)
@json_option
def evaluate(game: AnyGame, model: str, against: str | None, as_json: bool) -> None:
    """Grade a model on its game's exam, and store nothing.

    MODEL is an ONNX file, or a version or an alias in the registry. No token is needed.
    """
    registry = cache(chosen_registry)  # a file alone needs none
    if (reference := registry_reference(model)) is not None:
        record = registry().record(game, reference)
        digest, grade = record.digest, _current_grade(registry(), game, record)
    else:
        sent = read_model(Path(model))
        digest, grade = digest_of(sent), grader.examine(game, sent)
    if not against:
        print_result(as_json, grade, describe_grade(grade))
        return

    gate = _gate(registry(), game)
    verdict = gate.judge(digest, grade)
    result = {**grade, "gate": verdict, "active_grade": gate.active and gate.active.grade}
    if as_json or verdict["passed"]:
        print_result(as_json, result, describe_grade(grade), describe_verdict(verdict))
    gate.require(model, digest, grade)


def _gate(registry: Registry, game: AnyGame) -> Gate:
    listing = registry.listing(game, limit=1)
    versions = [listing.aliases.get(ACTIVE), *listing.best]
    records = (registry.record(game, version) for version in dict.fromkeys(versions) if version)
    rivals = {
        record.version: Rival(record.version, record.digest, _current_grade(registry, game, record))
        for record in records
        if fits(game, record.grade)
    }
    active, best = rivals.get(versions[0] or 0), [rivals[at] for at in listing.best if at in rivals]
    return Gate(game, active, best, listing.rolled_back)


def _current_grade(registry: Registry, game: AnyGame, record: Record) -> Grade:
    require_fit(game, record)
    if record.grade["exam"] == exam_id(game):
        return record.grade
    try:
        return grader.examine(game, registry.fetch(game, record.version)[1])
    except BestmoveError as error:
        if error.code == Unauthorized.code:
            error.add_note(
                f"Version {record.version} was graded on {record.grade['exam']}, and this release "
                f"has {exam_id(game)}, so its file is needed to grade it again."
            )
        raise
