"""The fields of a request to the registry. Each is named as the registry's argument is."""

from marshmallow.validate import Range

from bestmove_service.http.schemas import Strict, StrictSchema

MAX_PAGE = 1000
VERSION = "a version's number, without quotes"


class NoFields(StrictSchema):
    pass


class PageSchema(StrictSchema):
    limit = Strict(
        int,
        expected="a whole number",
        validate=Range(1, MAX_PAGE, error="runs from {min} to {max}"),
    )
    before = Strict(int, expected="a whole number", validate=Range(1, error="must be at least 1"))


class RollbackSchema(StrictSchema):
    may_be_empty = True
    expect = Strict(
        int,
        expected=VERSION,
        required=True,
        error_messages={"required": "is required: the active version, so that a retry is safe"},
    )
    reason = Strict(str, expected="text")


class SwitchSchema(StrictSchema):
    version = Strict(int, expected=VERSION, required=True)
    expect = Strict(int, expected=VERSION)
    reason = Strict(str, expected="text")
    force = Strict(bool, expected="true or false")


NO_FIELDS, PAGE, ROLLBACK, SWITCH = NoFields(), PageSchema(), RollbackSchema(), SwitchSchema()
