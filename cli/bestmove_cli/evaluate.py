"""`bestmove evaluate`"""

from dataclasses import replace
from functools import cache
from pathlib import Path

import click

from bestmove.errors import BestmoveError, UnknownModel
from bestmove.games.game import AnyGame
from bestmove.grading.grades import Grade, exam_id
from bestmove.loading import read_model
from bestmove.matches.contest import result_of
from bestmove.starters import starter
from bestmove_cli.shared.arguments import game_argument, json_option
from bestmove_cli.shared.judging import judged, match_progress
from bestmove_cli.shared.output import describe_grade, describe_verdict, print_result
from bestmove_cli.shared.registries import chosen_registry
from bestmove_cli.shared.sources import registry_reference
from bestmove_registry import grader
from bestmove_registry.errors import Unauthorized
from bestmove_registry.gate import Gate, Rival, fits, is_current, require_fit, require_pass
from bestmove_registry.interface import Registry
from bestmove_registry.records import ACTIVE, UNPLAYED, Record, Verdict, digest_of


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
    """Grade a model on its game's exam, and store no model.

    MODEL is an ONNX file, or a version or an alias in the registry. A token is needed only for
    the gate's match.
    """
    registry = cache(chosen_registry)  # opened lazily: grading a file needs no registry
    sent: bytes | Record
    if (reference := registry_reference(model)) is not None:
        sent = registry().record(game, reference)
        grade = _current_grade(registry(), game, sent)
    else:
        sent = read_model(Path(model))
        grade = grader.examine(game, sent)
    if not against:
        print_result(as_json, grade, describe_grade(grade))
        return

    gate = _gate(registry(), game)
    verdict = _verdict(registry(), gate, sent, grade)
    active_grade = gate.active.grade if gate.active else None
    result = {**grade, "gate": verdict, "active_grade": active_grade}
    if as_json or verdict["passed"]:
        print_result(as_json, result, describe_grade(grade), describe_verdict(verdict))
    require_pass(model, verdict, grade, active_grade)


def _gate(registry: Registry, game: AnyGame) -> Gate:
    def rival(record: Record) -> Rival:
        # Where matches decide, the gate compares no grades, so a stale one will do.
        grade = record.grade if game.exam.by_match else _current_grade(registry, game, record)
        return Rival(record.version, record.digest, grade)

    listing = registry.listing(game, limit=1)
    versions = [listing.aliases.get(ACTIVE), *listing.best]
    records = (registry.record(game, version) for version in dict.fromkeys(versions) if version)
    rivals = {record.version: rival(record) for record in records if fits(game, record.grade)}
    active = rivals.get(listing.aliases[ACTIVE]) if ACTIVE in listing.aliases else None
    best = [rivals[version] for version in listing.best if version in rivals]
    return Gate(game, active, best, listing.rolled_back)


def _verdict(registry: Registry, gate: Gate, sent: bytes | Record, grade: Grade) -> Verdict:
    """The gate's verdict. Matches are played by the registry, or here if the model is unstored."""
    game, digest = gate.game, sent.digest if isinstance(sent, Record) else digest_of(sent)
    if not gate.unplayed(digest, grade):
        return gate.judge(digest, grade)
    if stored := registry.listing(game, limit=1, digest=digest).versions:
        codes = [reason["code"] for reason in stored[0].gate["reasons"]]
        if UNPLAYED in codes or not is_current(game, stored[0].grade):
            return judged(registry, game, stored[0].version).gate
        return stored[0].gate
    if isinstance(sent, Record):
        raise UnknownModel(f"Version {sent.version} was pruned while it was being judged.")
    with match_progress() as show:
        while rival := gate.unplayed(digest, grade):
            theirs, scores = _fetch(registry, game, rival, "to play the match"), list[float]()
            for pair in grader.play(game, (sent, theirs)):
                show(len(scores := scores + pair))
            gate = replace(
                gate, results={**gate.results, (digest, rival.digest): result_of(scores)}
            )
    return gate.judge(digest, grade)


def _current_grade(registry: Registry, game: AnyGame, record: Record) -> Grade:
    require_fit(game, record)
    if is_current(game, record.grade):
        return record.grade
    why = f"since it was graded on {record.grade['exam']}, and this release has {exam_id(game)}"
    return grader.examine(game, _fetch(registry, game, record, why))


def _fetch(registry: Registry, game: AnyGame, stored: Record | Rival, why: str) -> bytes:
    """A version's file, which takes a token unless it is the starter that ships with bestmove."""
    if game.built_in and digest_of(shipped := starter(game).model) == stored.digest:
        return shipped
    try:
        return registry.fetch(game, stored.version)[1]
    except BestmoveError as error:
        if error.code == Unauthorized.code:
            error.add_note(f"The file of version {stored.version} is needed, {why}.")
        raise
