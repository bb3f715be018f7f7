"""Writes the API as macro lists, for code that treats every table or slot alike."""

from collections.abc import Iterable, Iterator

from model import Api


def macro_list(name: str, rows: Iterable[Iterable[str]]) -> str:
    return " \\\n  ".join([f"#define {name}(X)", *(f"X({', '.join(row)})" for row in rows)]) + "\n"


def lists_header(api: Api, additions: Api) -> Iterator[str]:
    yield "#pragma once\n"
    yield "// X(table, its type)"
    yield macro_list("FALX_UR_TABLES", ((table.name, table.type) for table in api.tables))
    for name, part in (("FALX_UR_SLOTS", api), ("FALX_UR_ADDED_SLOTS", additions)):
        yield "// X(function, table, slot)"
        yield macro_list(name, ((function.name, table.name, slot) for table in part.tables
                                for slot, function in table.slots.items()))


def queries_header(api: Api) -> Iterator[str]:
    yield "#pragma once\n"
    yield "// X(query, the type of its answer's elements, their number or 0 for any, is required)"
    for enum in api.enums.values():
        rows = []
        for query in enum.enumerators:
            element, _, extent = query.answer_type.removesuffix("]").partition("[")
            count = extent or ("0" if query.answer_type.endswith("]") else "1")
            rows.append((query.name, element, count, "false" if query.traits else "true"))
        if all(element for _, element, _, _ in rows):
            yield macro_list("FALX_" + enum.name.removesuffix("_t").upper(), rows)
