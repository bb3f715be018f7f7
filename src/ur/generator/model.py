"""What the API table describes. docs/unified-runtime.md gives the table's syntax."""

import re
from dataclasses import dataclass, field


def snake_case(name: str) -> str:
    """Turns USMHostAlloc into usm_host_alloc, and UsmP2PExp into usm_p2p_exp."""
    words = re.findall(r"P2P|\dD|[A-Z]+(?![a-z])|[A-Z][a-z]+", name)
    return "_".join(words).lower()


@dataclass(frozen=True)
class Variable:
    """A parameter or a member, with its traits: `optional`, `count=numEvents` and so on."""

    type: str
    name: str
    extent: str
    traits: dict[str, str]

    @property
    def declaration(self) -> str:
        return f"{self.type} {self.name}{self.extent}"

    @property
    def base_type(self) -> str:
        """The type without `const` and stars."""
        return self.type.removeprefix("const ").rstrip("*")

    @property
    def is_pointer(self) -> bool:
        return self.type.endswith("*")

    @property
    def is_output(self) -> bool:
        return "out" in self.traits or "inout" in self.traits


@dataclass(frozen=True)
class Enumerator:
    name: str
    value: int
    answer_type: str = ""
    traits: tuple[str, ...] = ()


@dataclass(frozen=True)
class Enum:
    """An enumeration, or a set of flags whose enumerators' values are single bits."""

    name: str
    is_flags: bool
    enumerators: list[Enumerator]

    @property
    def tag(self) -> str:
        return self.name.replace("_flags_t", "_flag_t")

    @property
    def mask_name(self) -> str:
        return self.name.removesuffix("t").upper() + "MASK"


@dataclass(frozen=True)
class Record:
    name: str
    keyword: str
    members: list[Variable]
    doc: str


@dataclass(frozen=True)
class Callback:
    name: str
    returns: str
    params: list[Variable]


@dataclass(frozen=True)
class Function:
    name: str
    id: int | None
    params: list[Variable]
    fails: dict[str, list[str]]
    exported: bool
    doc: str

    @property
    def parameters(self) -> str:
        return ", ".join(param.declaration for param in self.params) or "void"

    @property
    def arguments(self) -> str:
        return ", ".join(param.name for param in self.params)


@dataclass(frozen=True)
class Table:
    """A dispatch table: each slot's member name and function, in layout order."""

    name: str
    slots: dict[str, Function]

    @property
    def type(self) -> str:
        return f"ur_{snake_case(self.name)}_dditable_t"


@dataclass
class Api:
    handles: list[str] = field(default_factory=list)
    aliases: dict[str, str] = field(default_factory=dict)
    constants: dict[str, str] = field(default_factory=dict)
    enums: dict[str, Enum] = field(default_factory=dict)
    records: dict[str, Record] = field(default_factory=dict)
    callbacks: dict[str, Callback] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    tables: list[Table] = field(default_factory=list)

    @property
    def exported_functions(self) -> list[Function]:
        return [function for function in self.functions.values() if function.exported]

    def is_adapter_handle(self, type_name: str) -> bool:
        """Whether values of the type are objects of an adapter, which begin with its table."""
        return type_name in self.handles and type_name != "ur_loader_config_handle_t"
