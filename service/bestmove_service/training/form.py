"""What a training run may be told over HTTP: described for a form, and checked when it comes."""

from dataclasses import asdict
from typing import Any

from marshmallow import ValidationError
from marshmallow.validate import Length, OneOf, Range, Regexp

from bestmove.errors import InvalidRequest
from bestmove.games import find_game
from bestmove.games.interface import AnyGame
from bestmove_service.http.bodies import Body
from bestmove_service.http.schemas import Strict, StrictSchema, narrow
from bestmove_training.fields import FIELDS, MAX_SEED, SERVED_LAYERS, Field, make_plan
from bestmove_training.settings import NetworkSettings, methods

NAME_CHARACTERS = 100


def describe_methods(game: AnyGame) -> list[Body]:
    """Those that end in a network, the default one first."""
    return [
        {
            "method": method,
            "hyperparameters": [_describe(*each) for each in asdict(defaults).items()],
        }
        for method, defaults in methods(game).items()
        if isinstance(defaults, NetworkSettings)
    ]


def _describe(name: str, default: object) -> Body:
    field = FIELDS[name]
    described = {"name": name, "kind": field.kind, "meaning": field.meaning, "default": default}
    if most := field.served or field.most:
        described |= {"min": field.least, "max": most}
    return described | ({"choices": field.choices} if field.choices else {})


class Widths(Strict):
    def __init__(self, width: Range) -> None:
        super().__init__(list, expected="an array of widths")
        self._width = width

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        if not 1 <= len(super()._deserialize(value)) <= SERVED_LAYERS:
            raise ValidationError(f"has from 1 to {SERVED_LAYERS} layers here, not {len(value)}")
        return tuple(self._width(narrow(each, (int,), "made of whole numbers")) for each in value)


def _field(field: Field) -> Strict:
    bounds = (
        "must be above {min}, and at most {max}" if field.positive else "runs from {min} to {max}"
    )
    span = Range(
        field.least,
        field.served or field.most,
        min_inclusive=not field.positive,
        error=bounds + " here; `bestmove train` allows more" * bool(field.served),
    )
    return {
        "integer": Strict(int, expected="a whole number", validate=span),
        "number": Strict(int, float, expected="a number", validate=span),
        "widths": Widths(span),
        "boolean": Strict(bool, expected="true or false"),
        "choice": Strict(
            str, expected="text", validate=OneOf(field.choices, error="is one of {choices}")
        ),
    }[field.kind]


HYPERPARAMETERS: Any = StrictSchema.from_dict(
    {name: _field(field) for name, field in FIELDS.items()}
)()
HYPERPARAMETERS.subject = "`hyperparameters`"


class RunSchema(StrictSchema):
    game = Strict(str, expected="a game's id", required=True)
    name = Strict(
        str,
        expected="text",
        validate=[
            Length(max=NAME_CHARACTERS, error="takes up to {max} characters"),
            Regexp(r"[^\x00-\x1f]*\Z", error="must be one line of text"),
        ],
    )
    method = Strict(str, expected="a method's name")
    seed = Strict(
        int,
        expected="a whole number",
        validate=Range(0, MAX_SEED, error="runs from {min} to {max}"),
    )
    hyperparameters = Strict(dict, expected="an object")

    def settle(self, sent: dict[str, Any]) -> dict[str, Any]:
        """The whole plan, with every default filled in."""
        game, name = find_game(sent.pop("game")), sent.pop("name", "").strip()
        tuning = HYPERPARAMETERS.read(sent.pop("hyperparameters", {}))
        plan = make_plan(game, sent | tuning, "`{}`".format)
        if not isinstance(plan.settings, NetworkSettings):
            raise InvalidRequest("A table is never served, so only `bestmove train` makes one.")
        return {
            "game": game.id,
            "name": name or f"{plan.method}, seed {plan.seed}",
            "method": plan.method,
            "seed": plan.seed,
            "hyperparameters": asdict(plan.settings),
        }


RUN = RunSchema()
