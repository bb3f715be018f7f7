"""Writes the C headers: ur_api.h, ur_ddi.h and ur_falx.h."""

from collections.abc import Iterable, Iterator
from graphlib import TopologicalSorter

from model import Api, Callback, Enum, Enumerator, Function, Record, Table, snake_case

MACROS = """
#define UR_MAKE_VERSION(major, minor) (((major) << 16) | ((minor) & 0x0000ffff))
#define UR_MAJOR_VERSION(version) ((version) >> 16)
#define UR_MINOR_VERSION(version) ((version) & 0x0000ffff)
#define UR_BIT(index) (1 << (index))
#ifndef UR_APICALL
#define UR_APICALL
#endif
#ifndef UR_APIEXPORT
#define UR_APIEXPORT __attribute__((visibility("default")))
#endif
#ifndef UR_DLLEXPORT
#define UR_DLLEXPORT __attribute__((visibility("default")))
#endif
"""

FALX_TABLE_GETTER = """
// Exported by an adapter that has the additions: its table, and that table's size in bytes.
UR_DLLEXPORT ur_result_t urFalxGetDispatchTable(const ur_falx_dditable_t** ppTable, size_t* pSize);
"""


def framed(guard: str, includes: list[str], body: Iterable[str]) -> Iterator[str]:
    yield f"#ifndef {guard}\n#define {guard}\n"
    yield from (f"#include {include}" for include in includes)
    yield '\n#ifdef __cplusplus\nextern "C" {\n#endif\n'
    yield from body
    yield "\n#ifdef __cplusplus\n}\n#endif\n#endif"


def comment(text: str) -> Iterator[str]:
    return (f"// {line}" for line in text.splitlines())


def enum_definition(enum: Enum) -> Iterator[str]:
    if enum.is_flags:
        unused_bits = 0xFFFFFFFF - sum({each.value for each in enum.enumerators})
        yield f"typedef uint32_t {enum.name};"
        yield f"#define {enum.mask_name} {unused_bits:#x}"
    yield f"typedef enum {enum.tag} {{"
    for each in enum.enumerators:
        note = f" // {' '.join([each.answer_type, *each.traits])}" if each.answer_type else ""
        yield f"  {each.name} = {each.value},{note}"
    yield f"  {enum.tag.removesuffix('t').upper()}FORCE_UINT32 = 0x7fffffff"
    yield f"}} {enum.tag};\n"


def struct_definition(keyword: str, name: str, members: Iterable[str]) -> Iterator[str]:
    yield f"typedef {keyword} {name} {{"
    yield from (f"  {member};" for member in members)
    yield f"}} {name};\n"


def compound_definitions(api: Api) -> Iterator[str]:
    """Records and callbacks, each after those that it mentions."""
    compounds: dict[str, Record | Callback] = {**api.records, **api.callbacks}
    uses = {name: [m.base_type for m in record.members] for name, record in api.records.items()}
    for name, callback in api.callbacks.items():
        uses[name] = [callback.returns, *(param.base_type for param in callback.params)]
    for name in TopologicalSorter(uses).static_order():
        match compounds.get(name):
            case Record(keyword=keyword, members=members, doc=doc):
                yield from comment(doc)
                yield from struct_definition(keyword, name, (m.declaration for m in members))
            case Callback(returns=returns, params=params):
                parameters = ", ".join(param.declaration for param in params)
                yield f"typedef {returns} (*{name})({parameters});\n"


def prototype(function: Function) -> Iterator[str]:
    yield from comment(function.doc)
    yield f"UR_APIEXPORT ur_result_t UR_APICALL {function.name}("
    for param in function.params:
        end = ");" if param is function.params[-1] else ","
        traits = " ".join(f"{k}={v}" if v else k for k, v in param.traits.items())
        yield f"    {param.declaration}{end}" + (f" // {traits}" if traits else "")
    yield "" if function.params else "    void);\n"


def declarations(api: Api) -> Iterator[str]:
    yield from (f'#define {name} "{value}"' for name, value in api.constants.items())
    yield from (f"typedef {aliased} {name};" for name, aliased in api.aliases.items())
    yield from (f"typedef struct {name}_* {name};" for name in api.handles)
    yield ""
    for enum in api.enums.values():
        yield from enum_definition(enum)
    yield from compound_definitions(api)
    for function in api.exported_functions:
        yield from prototype(function)


def function_ids(api: Api) -> Enum:
    ids = [Enumerator(f"UR_FUNCTION_{snake_case(function.name[2:]).upper()}", function.id)
           for function in api.functions.values() if function.id is not None]
    return Enum("ur_function_t", False, sorted(ids, key=lambda each: each.value))


def parameter_structs(api: Api) -> Iterator[str]:
    """For tools that observe calls: a pointer to each of a function's arguments."""
    for function in api.functions.values():
        if function.params:
            pointers = (f"{param.type}* p{param.name}" for param in function.params)
            name = f"ur_{snake_case(function.name[2:])}_params_t"
            yield from struct_definition("struct", name, pointers)


def table_definition(table: Table) -> Iterator[str]:
    for function in table.slots.values():
        if not function.exported:
            yield from comment(function.doc)
        yield f"typedef ur_result_t (*ur_pfn{function.name[2:]}_t)({function.parameters});"
    slots = (f"ur_pfn{function.name[2:]}_t {slot}" for slot, function in table.slots.items())
    yield from struct_definition("struct", table.type, slots)


def api_header(api: Api) -> Iterator[str]:
    body = [MACROS, *enum_definition(function_ids(api)), *declarations(api),
            *parameter_structs(api)]
    return framed("UR_API_H_INCLUDED", ["<stdbool.h>", "<stddef.h>", "<stdint.h>"], body)


def ddi_header(api: Api) -> Iterator[str]:
    body: list[str] = []
    for table in api.tables:
        getter = f"Get{table.name}ProcAddrTable"
        parameters = f"ur_api_version_t version, {table.type}* pDdiTable"
        body += table_definition(table)
        body.append(f"UR_DLLEXPORT ur_result_t UR_APICALL ur{getter}({parameters});")
        body.append(f"typedef ur_result_t (*ur_pfn{getter}_t)({parameters});\n")
    body += struct_definition("struct", "ur_dditable_t", (f"{t.type} {t.name}" for t in api.tables))
    return framed("UR_DDI_H_INCLUDED", ['"ur_api.h"'], body)


def falx_header(additions: Api) -> Iterator[str]:
    body = [*declarations(additions), *table_definition(additions.tables[0]), FALX_TABLE_GETTER]
    return framed("UR_FALX_H_INCLUDED", ['"ur_api.h"'], body)
