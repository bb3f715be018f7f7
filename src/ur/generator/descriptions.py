"""Writes the API as the constant data of layers/description.hpp, which the layers interpret."""

from collections.abc import Iterator

from model import Api, Enum, Function, Record, Variable

SCALARS = {
    "bool": "boolean", "ur_bool_t": "boolean", "char": "character", "int": "signed_integer",
    "int32_t": "signed_integer", "uint8_t": "unsigned_integer", "uint32_t": "unsigned_integer",
    "uint64_t": "unsigned_integer", "size_t": "unsigned_integer", "float": "real",
    "uintptr_t": "address",
}
FLAGS = {"out": "output", "inout": "output", "new": "owned", "retain": "retained",
         "release": "released", "shared": "shared", "cleared": "cleared"}


def kind_of(api: Api, name: str) -> str:
    if name in api.enums:
        return "flags" if api.enums[name].is_flags else "enumeration"
    if name in api.records:
        return "record" if api.records[name].keyword == "struct" else "opaque"
    if api.is_adapter_handle(name):
        return "handle"
    if name in api.handles or name in api.callbacks:
        return "address"
    return SCALARS.get(name) or SCALARS[api.aliases[name]]


def type_reference(name: str) -> str:
    return "nullptr" if name == "void" else f"&{name}_info"


def describe_variable(variable: Variable, more: list[str]) -> str:
    fields = [f'.name = "{variable.name}"', f".type = {type_reference(variable.base_type)}",
              f".stars = {variable.type.count('*')}", *more]
    return f"  {{{', '.join(fields)}}},"


def describe_enumerators(enum: Enum) -> Iterator[str]:
    yield f"constexpr enumerator_info {enum.name}_enumerators[] = {{"
    for each in enum.enumerators:
        answer = each.answer_type.partition("[")[0].replace("void*", "uintptr_t")
        fields = [f'"{each.name}"', str(each.value), f"&{answer}_info" if answer else "nullptr"]
        yield f"  {{{', '.join(fields)}}},"
    yield "};"


def describe_members(record: Record) -> Iterator[str]:
    yield f"constexpr variable_info {record.name}_members[] = {{"
    for member in record.members:
        more = [f".offset = offsetof({record.name}, {member.name})"]
        if member.extent:
            more.append(f".extent = {member.extent.strip('[]')}")
        yield describe_variable(member, more)
    yield "};"


def describe_type(api: Api, name: str) -> Iterator[str]:
    kind = kind_of(api, name)
    fields = [f'.name = "{name}"', f".kind = type_kind::{kind}", f".size = sizeof({name})"]
    if name in api.enums:
        yield from describe_enumerators(api.enums[name])
        fields.append(f".enumerators = {name}_enumerators")
    elif kind == "record":
        yield from describe_members(api.records[name])
        fields.append(f".members = {name}_members")
    yield f"constexpr type_info {name}_info{{{', '.join(fields)}}};"


def describe_function(function: Function) -> Iterator[str]:
    position = {param.name: index for index, param in enumerate(function.params)}
    params = f"{function.name}_params" if function.params else "{}"
    if function.params:
        yield f"constexpr variable_info {params}[] = {{"
        for param in function.params:
            links = dict(param.traits)
            if "answer" in links:
                links["query"], links["count"] = links["answer"].split(",")
            more = [f".{link} = {position[links[link]]}"
                    for link in ("count", "total", "query") if link in links]
            more += [f".is_{flag} = true" for trait, flag in FLAGS.items() if trait in links]
            yield describe_variable(param, more)
        yield "};"
    yield f'constexpr function_info {function.name}_info{{"{function.name}", {params}}};'


def descriptions_source(api: Api) -> Iterator[str]:
    names = [*SCALARS, *(alias for alias in api.aliases if alias not in SCALARS), *api.handles,
             *api.callbacks, *api.enums, *api.records]
    yield '#include "ur/layers/description.hpp"\n\n#include <ur_falx.h>\n'
    yield "namespace falx::ur::described {\n"
    yield from (f"extern const type_info {name}_info;" for name in names)
    for name in names:
        yield from describe_type(api, name)
    for function in api.exported_functions:
        yield from describe_function(function)
    yield "\n} // namespace falx::ur::described"
