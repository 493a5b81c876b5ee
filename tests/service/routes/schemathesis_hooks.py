"""For negative cases. In a query, an object, an array or nothing is sent as valid text."""

import schemathesis


@schemathesis.hook
def filter_case(context, case):
    values = (case.query or {}).values()
    return not any(value == "" or isinstance(value, list | dict) for value in values)
