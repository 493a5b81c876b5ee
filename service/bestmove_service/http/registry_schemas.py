"""The fields of a request to the registry. Each is named as the registry's argument is."""

from typing import Any

from marshmallow.validate import Range

from bestmove_service.http.schemas import Strict, StrictSchema

MAX_PAGE = 1000


class Version(Strict):
    """A version's number, also as a string of digits, which shell scripts and forms send."""

    def __init__(self, **options: Any) -> None:
        super().__init__(int, expected="a version's number", **options)

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        return super()._deserialize(self.from_query(value) if isinstance(value, str) else value)


class NoFields(StrictSchema):
    may_be_empty = True


class PageSchema(StrictSchema):
    limit = Strict(
        int,
        expected="a whole number",
        validate=Range(1, MAX_PAGE, error="runs from {min} to {max}"),
    )
    before = Strict(int, expected="a whole number", validate=Range(1, error="must be at least 1"))


class FilterSchema(PageSchema):
    tag = Strict(str, expected="text")
    digest = Strict(str, expected="text")


class EditSchema(StrictSchema):
    notes = Strict(str, expected="text")
    tags = Strict(dict, expected="an object of text values")


class RollbackSchema(StrictSchema):
    may_be_empty = True
    expect = Version(
        required=True,
        error_messages={
            "required": "is required: the version to take out, so that a retry is safe"
        },
    )
    reason = Strict(str, expected="text")


class SwitchSchema(StrictSchema):
    version = Version(required=True)
    expect = Version()
    reason = Strict(str, expected="text")
    force = Strict(bool, expected="true or false")


class RolloutSchema(StrictSchema):
    version = Version(required=True)
    percent = Strict(int, float, expected="a number from 0 to 100")
    auto = Strict(bool, expected="true or false")
    hours = Strict(int, float, expected="a number")
    expect = Version()
    reason = Strict(str, expected="text")
    force = Strict(bool, expected="true or false")


class StopSchema(StrictSchema):
    expect = Version()
    reason = Strict(str, expected="text")


NO_FIELDS, PAGE, ROLLBACK, SWITCH = NoFields(), PageSchema(), RollbackSchema(), SwitchSchema()
SEARCH, EDIT, ROLLOUT, STOP = FilterSchema(), EditSchema(), RolloutSchema(), StopSchema()
