"""Derives the conditions under which parameter validation refuses a call."""

from collections.abc import Iterator
from typing import NamedTuple

from model import Api, Function, Variable

WAIT_LISTS = {
    "phEventWaitList": "INVALID_EVENT_WAIT_LIST",
    "pSyncPointWaitList": "INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP",
}
# A call with several faults reports these first, so later conditions may rely on them.
FIRST_ERRORS = ["INVALID_NULL_POINTER", "INVALID_NULL_HANDLE", "INVALID_ENUMERATION"]


class Check(NamedTuple):
    error: str
    condition: str


def value_checks(api: Api, variable: Variable, expression: str) -> Iterator[Check]:
    """What follows from a parameter's or member's type alone."""
    if "unchecked" in variable.traits or variable.extent:
        return
    if variable.type in api.enums:
        enum = api.enums[variable.type]
        yield Check("INVALID_ENUMERATION", f"({expression} & {enum.mask_name}) != 0"
                    if enum.is_flags else f"!is_one_of({enum.name}_info, {expression})")
    elif "optional" in variable.traits:
        return
    elif variable.is_pointer or variable.type in api.callbacks:
        yield Check("INVALID_NULL_POINTER", f"{expression} == NULL")
    elif variable.type in api.handles:
        yield Check("INVALID_NULL_HANDLE", f"{expression} == NULL")


def member_checks(api: Api, param: Variable) -> Iterator[Check]:
    """The members of a descriptor or of properties, after their `stype` and `pNext`."""
    record = api.records.get(param.base_type)
    if record is None or record.members[0].name != "stype" or "count" in param.traits:
        return
    for member in record.members[2:]:
        for error, condition in value_checks(api, member, f"{param.name}->{member.name}"):
            yield Check(error, f"{param.name} != NULL && {condition}")


def list_checks(api: Api, param: Variable) -> Iterator[Check]:
    if "count" not in param.traits or param.is_output:
        return
    name, count = param.name, param.traits["count"]
    error = "INVALID_NULL_HANDLE"
    if name in WAIT_LISTS and "optional" in param.traits:
        error = WAIT_LISTS[name]
        yield Check(error, f"{name} == NULL && {count} > 0")
        yield Check(error, f"{name} != NULL && {count} == 0")
    if param.base_type in api.handles:
        yield Check(error, f"holds_null({name}, {count})")


def answer_checks(function: Function) -> Iterator[Check]:
    """A query ends in the room for its answer, the answer, and the answer's size."""
    if any("answer" in p.traits and "unchecked" not in p.traits for p in function.params):
        room, value, size = (param.name for param in function.params[-3:])
        yield Check("INVALID_NULL_POINTER", f"{room} != 0 && {value} == NULL")
        yield Check("INVALID_NULL_POINTER", f"{value} == NULL && {size} == NULL")
        yield Check("INVALID_SIZE", f"{room} == 0 && {value} != NULL")


def checks_of(api: Api, function: Function) -> list[Check]:
    implied = [check for param in function.params
               for check in (*value_checks(api, param, param.name), *member_checks(api, param))]
    implied.sort(key=lambda check: FIRST_ERRORS.index(check.error))
    lists = [check for param in function.params for check in list_checks(api, param)]
    stated = [Check(error, condition) for error, conditions in function.fails.items()
              for condition in conditions]
    return [*implied, *lists, *stated, *answer_checks(function)]


def bounds_calls(function: Function) -> Iterator[str]:
    """Calls to layers/bounds.hpp. Memory that a pointer names is looked up through the queue."""
    for param in function.params:
        if "bounds" in param.traits:
            owner = [function.params[0].name] if param.is_pointer else []
            arguments = [*owner, param.name, *param.traits["bounds"].split(",")]
            yield f"exceeds_bounds({', '.join(arguments)})"
