"""Reads the API table's TOML files."""

import re
import tomllib
from pathlib import Path
from typing import Any

from model import Api, Callback, Enum, Enumerator, Function, Record, Table, Variable

Section = dict[str, Any]

DECLARATION = re.compile(r"(?P<type>[\w *]+) (?P<name>\w+)(?P<extent>\[\d+\])?(: (?P<traits>.+))?")
TRAITS = {"out", "inout", "optional", "unchecked", "new", "retain", "release", "shared",
          "cleared", "count", "total", "bounds", "answer"}


def read_variable(text: str) -> Variable:
    match = DECLARATION.fullmatch(text)
    if match is None:
        raise ValueError(f"'{text}' is not of the form 'TYPE NAME' or 'TYPE NAME: TRAIT...'")
    words = (word.partition("=") for word in (match["traits"] or "").split())
    traits = {name: value for name, _, value in words}
    if unknown := traits.keys() - TRAITS:
        raise ValueError(f"'{text}' has the unknown trait {min(unknown)}")
    return Variable(match["type"], match["name"], match["extent"] or "", traits)


def read_variables(texts: list[str]) -> list[Variable]:
    return [read_variable(text) for text in texts]


def read_enum(name: str, section: Section, is_flags: bool) -> Enum:
    enum = Enum(name, is_flags, [])
    prefix = enum.tag.removesuffix("t").upper()
    for key, entry in section.items():
        if isinstance(entry, list):
            value, answer_type, *traits = entry
            enum.enumerators.append(Enumerator(prefix + key, value, answer_type, tuple(traits)))
        else:
            enum.enumerators.append(Enumerator(prefix + key, 1 << entry if is_flags else entry))
    return enum


def read_function(name: str, section: Section) -> Function:
    return Function(name, section.get("id"), read_variables(section["params"]),
                    section.get("fails", {}), section.get("exported", True), section.get("doc", ""))


def read_api(files: list[Path]) -> Api:
    documents = [tomllib.loads(file.read_text(encoding="utf-8")) for file in files]

    def merged(kind: str) -> Section:
        return {name: entry for each in documents for name, entry in each.get(kind, {}).items()}

    api = Api(aliases=merged("alias"), constants=merged("constant"))
    api.handles = [name for document in documents for name in document.get("handles", [])]
    for kind in ("enum", "flags"):
        for name, section in merged(kind).items():
            api.enums[name] = read_enum(name, section, kind == "flags")
    for keyword in ("struct", "union"):
        records = merged(keyword)
        for name, section in records.items():
            inherited = records[section["base"]]["members"] if "base" in section else []
            members = read_variables(inherited + section["members"])
            api.records[name] = Record(name, keyword, members, section.get("doc", ""))
    for name, section in merged("callback").items():
        params = read_variables(section["params"])
        api.callbacks[name] = Callback(name, section.get("returns", "void"), params)
    for name, section in merged("function").items():
        api.functions[name] = read_function(name, section)
    for name, slots in merged("table").items():
        prefix = "ur" + name.removesuffix("Exp")
        api.tables.append(Table(name, {f"pfn{s}": api.functions[prefix + s] for s in slots}))
    return api
