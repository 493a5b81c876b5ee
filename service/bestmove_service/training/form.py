"""A training run's settings over HTTP: described for the page's form, and checked on arrival."""

from dataclasses import asdict
from functools import cache
from typing import Any, NamedTuple

from marshmallow import ValidationError
from marshmallow.validate import Length, OneOf, Range, Regexp

from bestmove.errors import InvalidRequest
from bestmove.games import find_game
from bestmove.games.game import AnyGame
from bestmove_registry.interface import Registry
from bestmove_registry.records import read_reference
from bestmove_service.http.bodies import Body
from bestmove_service.http.schemas import Strict, StrictSchema, narrow
from bestmove_training.hyperparameters import Field, NetworkSettings
from bestmove_training.plans import MAX_SEED, SERVED_LAYERS, make_plan
from bestmove_training.settings import FIELDS, SHAPE, Parent, methods

NAME_CHARACTERS = 100


@cache
def describe_methods(game: AnyGame, *, continued: bool = False) -> list[Body]:
    """The methods that train a network, the default first. A `continued` run sets no shape."""
    return [
        {
            "method": method,
            "hyperparameters": [
                _describe(name, default, defaults.plays_openings)
                for name, default in asdict(defaults).items()
                if not (continued and name in SHAPE)
            ],
        }
        for method, defaults in methods(game, continued=continued).items()
        if isinstance(defaults, NetworkSettings)
    ]


def _describe(name: str, default: object, plays_openings: bool) -> Body:
    field = FIELDS[name]
    described = {"name": name, "kind": field.kind, "meaning": field.meaning, "default": default}
    if most := field.served or field.most:
        least = 1 if name == "games" and not plays_openings else field.least
        described |= {"min": least, "above_min": field.positive, "max": most}
    if field.kind == "widths":
        described["layers"] = SERVED_LAYERS
    return described | ({"choices": field.choices} if field.choices else {})


class WidthsField(Strict):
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
        error=f"{bounds} here; `bestmove train` allows more" if field.served else bounds,
    )
    return {
        "integer": Strict(int, expected="a whole number", validate=span),
        "number": Strict(int, float, expected="a number", validate=span),
        "widths": WidthsField(span),
        "boolean": Strict(bool, expected="true or false"),
        "choice": Strict(
            str, expected="text", validate=OneOf(field.choices, error="is one of {choices}")
        ),
    }[field.kind]


HYPERPARAMETERS: Any = StrictSchema.from_dict(
    {name: _field(field) for name, field in FIELDS.items()}
)()
HYPERPARAMETERS.subject = "`hyperparameters`"


FROM: Any = StrictSchema.from_dict({"from": Strict(int, str, expected="a version or an alias")})


class RunSchema(FROM):  # type: ignore[misc]  # `from` cannot be the name of an attribute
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

    def settle(self, sent: dict[str, Any]) -> "RunRequest":
        game, name = find_game(sent.pop("game")), sent.pop("name", "").strip()
        tuning, start_from = (
            HYPERPARAMETERS.read(sent.pop("hyperparameters", {})),
            sent.pop("from", None),
        )
        return RunRequest(game, name, sent | tuning, start_from)


class RunRequest(NamedTuple):
    game: AnyGame
    name: str
    given: dict[str, Any]
    start_from: int | str | None

    def parent(self, registry: Registry) -> tuple[Parent, bytes] | tuple[None, None]:
        if self.start_from is None:
            return None, None
        record, model = registry.fetch(self.game, read_reference(self.start_from))
        return Parent(record.digest, record.version), model

    def plan(self, parent: Parent | None) -> dict[str, Any]:
        """The whole plan, with every default filled in."""
        plan = make_plan(self.game, self.given, "`{}`".format, parent)
        if not isinstance(plan.settings, NetworkSettings):
            raise InvalidRequest("A table is never served, so only `bestmove train` makes one.")
        settled = asdict(plan.settings).items()
        return {
            "game": self.game.id,
            "name": self.name or f"{plan.method}, seed {plan.seed}",
            "method": plan.method,
            "seed": plan.seed,
            # A network's shape is its parent's, which only the run itself can read.
            "hyperparameters": {
                name: value
                for name, value in settled
                if not parent or name not in SHAPE or name in self.given
            },
        }


RUN = RunSchema()
