"""Writes the loader's exported functions.

Each has a direct path, which jumps through the table that its handle points to, and a layered one
for when a layer is on or the call cannot be dispatched.
"""

from collections.abc import Iterator

from checks import bounds_calls, checks_of
from model import Api, Function, Table, snake_case

PROLOGUE = """#include "ur/layers/bounds.hpp"
#include "ur/layers/call.hpp"
#include "ur/loader/dispatch.hpp"
#include "ur/loader/own_functions.hpp"

#include <ur_descriptions.inc>

using namespace falx::ur;
using namespace falx::ur::described;
"""


def dispatch_handle(api: Api, function: Function) -> str | None:
    """An expression for the handle that picks the adapter; None if the loader itself answers."""
    for param in function.params:
        if api.is_adapter_handle(param.base_type) and "optional" not in param.traits:
            count = param.traits.get("count")
            return f"first_of({param.name}, {count})" if count else param.name
    return None


def validation(api: Api, function: Function) -> Iterator[str]:
    yield "  const auto validate = [&]() -> refusal {"
    for error, condition in checks_of(api, function):
        yield f'    if ({condition}) return {{UR_RESULT_ERROR_{error}, "{condition}"}};'
    for call in bounds_calls(function):
        yield f'    if ({call}) return {{UR_RESULT_ERROR_INVALID_SIZE, "{call}"}};'
    yield "    return {};\n  };"


def layered_call(api: Api, function: Function, invocation: str, runner: str) -> Iterator[str]:
    addresses = ", ".join(f"(void*)&{param.name}" for param in function.params) or "nullptr"
    yield f"  void* const arguments[] = {{{addresses}}};"
    yield from validation(api, function)
    yield f"  const auto invoke = [&] {{ return {invocation}; }};"
    yield f"  return {runner}({{{function.name}_info, arguments}}, validate, invoke);\n}}\n"


def own_function(api: Api, function: Function) -> Iterator[str]:
    yield f"[[clang::minsize]] ur_result_t {function.name}({function.parameters}) {{"
    invocation = f"own::{snake_case(function.name[2:])}({function.arguments})"
    yield from layered_call(api, function, invocation, "run_own_call")


def adapter_function(api: Api, function: Function, table: Table, slot: str,
                     handle: str) -> Iterator[str]:
    name, arguments = function.name, function.arguments
    is_addition = table.name == "Falx"
    direct = f"tables_of({handle}).{table.name}.{slot}"
    layered = f"additions_of({handle}).{slot}" if is_addition else direct
    gate = "direct_additions" if is_addition else "direct_calls"

    yield "[[gnu::cold, gnu::noinline, clang::minsize]]"
    yield f"static ur_result_t layered_{name}({function.parameters}) {{"
    invocation = (f"{handle} ? call_slot({layered}, {arguments})"
                  " : UR_RESULT_ERROR_INVALID_NULL_HANDLE")
    yield from layered_call(api, function, invocation, "run_adapter_call")
    yield f"ur_result_t {name}({function.parameters}) {{"
    yield f"  if ({gate}.load(std::memory_order_relaxed) && {handle}) [[likely]]"
    yield f"    if (const auto slot = {direct}) [[likely]]"
    yield f"      return slot({arguments});"
    yield f"  return layered_{name}({arguments});\n}}\n"


def entry_points_source(api: Api) -> Iterator[str]:
    slots = {function.name: (table, slot) for table in api.tables
             for slot, function in table.slots.items()}
    yield PROLOGUE
    for function in api.exported_functions:
        handle = dispatch_handle(api, function)
        if handle is not None and function.name in slots:
            yield from adapter_function(api, function, *slots[function.name], handle)
        else:
            yield from own_function(api, function)
