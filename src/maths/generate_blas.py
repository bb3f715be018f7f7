"""generate_blas.py TABLE HEADER: writes the BLAS functions of both layouts."""

import re
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

OPTIONS = {"trans": "transpose", "transa": "transpose", "transb": "transpose", "uplo": "uplo",
           "diag": "diag", "side": "side"}
SIZES = {"m", "n", "k", "kl", "ku"}
SCALARS = {"alpha", "beta", "cosine", "sine"}
CONDITIONS = {"real": "is_real<T>", "complex": "is_complex<T>", "any": "is_real<real_of<T>>",
              "product": "is_product<T, element_of<Array_b>, element_of<Array_c>>"}

Row = dict[str, str]


@dataclass(frozen=True)
class Argument:
    name: str
    is_written: bool
    is_real: bool
    least: str

    @staticmethod
    def parse(word: str) -> "Argument":
        name, _, least = word.lstrip("!@").partition(":")
        return Argument(name, "!" in word, "@" in word, least)

    @property
    def is_integer(self) -> bool:
        return self.name in SIZES or self.name.startswith(("ld", "inc"))

    @property
    def is_array(self) -> bool:
        return not (self.is_integer or self.name in OPTIONS or self.name in SCALARS)


class Function:
    """One form of a routine: "plain", "strided" or "grouped"."""

    def __init__(self, name: str, row: Row, form: str, is_row_major: bool):
        self.name = name if form == "plain" else f"{name}_batch"
        self.routine = row.get("routine", f"%{name}")
        self.types = row["types"]
        self.form = form
        self.arguments = [Argument.parse(word) for word in row["arguments"].split()]
        names = [each.name for each in self.arguments]
        words = row.get("row_major", "").split() if is_row_major else []
        # For each column-major argument, what is passed for it.
        self.passed = dict(zip(names, words or names, strict=True))
        conjugated = row.get("conjugate", "").split() if is_row_major else []
        self.conjugated = dict(word.partition(":")[::2] for word in conjugated)
        self.conjugates = "is_complex<T>" + (
            f" && trans{'[group]' * (form == 'grouped')} == mkl::transpose::conjtrans"
            if "~trans" in words else "")

    def element(self, argument: Argument) -> str:
        if argument.name == "index":
            return "std::int64_t"
        if self.types == "product" and argument.name != "a":
            own = "element_of<Array_c>" if argument.name != "b" else "T"
            return own if argument.is_array else f"scale_of<{own}>"
        return "real_of<T>" if argument.is_real else "T"

    def parameter(self, argument: Argument) -> str:
        name = argument.name
        kind = (f"mkl::{OPTIONS[name]}" if name in OPTIONS
                else "std::int64_t" if argument.is_integer
                else "number")
        if self.form == "grouped":
            return (f"Array_{name}* {name}" if argument.is_array else
                    f"const {'Scale' if name in SCALARS else kind}* {name}")
        if argument.is_array:
            return f"Array_{name}&& {name}"
        has_stride = self.form == "strided" and name.startswith(("ld", "inc"))
        return f"{kind} {name}" + (f", std::int64_t stride_{name[-1]}" if has_stride else "")

    def value(self, name: str) -> str:
        word = self.passed[name]
        value = word.lstrip("~^") + ("[group]" if self.form == "grouped" else "")
        return {"~": f"flipped({value})",
                "^": f"flipped({value}, mkl::transpose::conjtrans)"}.get(word[0], value)

    def array_step(self, argument: Argument) -> str:
        given = self.passed[argument.name]
        data = {"plain": given, "strided": f"{given}, stride_{given}", "grouped": f"list_{given}"}
        step = f".{'output' if argument.is_written else 'input'}<{self.element(argument)}>"
        step = step.replace(".", ".template ", 1) + f"({data[self.form]})"
        if given in self.conjugated:
            at = "[group]" if self.form == "grouped" else ""
            step += f".conjugate({self.conjugates}, {self.conjugated[given]}{at}, inc{given}{at})"
        return step

    def step(self, argument: Argument) -> str:
        name = argument.name
        if argument.is_array:
            return self.array_step(argument)
        value, label = self.value(name), f'"{self.passed[name]}"'
        if name in OPTIONS:
            return f".option({value})"
        if name in SCALARS:
            conjugates = self.conjugates if name in self.conjugated else "false"
            return f".template scalar<{self.element(argument)}>({value}, {conjugates})"
        if name.startswith("inc"):
            return f".increment({label}, {value})"
        least = re.sub(r"[a-z]+", lambda found: self.value(found[0]) if found[0] in self.passed
                       else found[0], argument.least)
        bound = f"std::max<std::int64_t>(1, {least})" if least else "0"
        return f".integer({label}, {value}, {bound})"

    def body(self) -> str:
        call = f'blas_builder("{self.name}", "{self.routine}", type_of<T>())'
        call += "".join(f"\n      {self.step(each)}" for each in self.arguments)
        if self.form == "grouped":
            lists = "".join(f"    auto* list_{each.name} = {each.name} + first;\n"
                            for each in self.arguments if each.is_array)
            return ("return submit_groups(queue, group_count, group_size, earlier, "
                    f"[&](std::int64_t group, std::int64_t first) {{\n{lists}    return {call}"
                    ".submit(queue, earlier, group_size[group], true);\n  });")
        call += f".submit(queue, earlier{', batch_size' if self.form == 'strided' else ''})"
        if self.arguments[-1].name == "index":
            call = f"count_from_zero(queue, index, {call})"
        return f"return {call};"

    def text(self) -> str:
        arrays = [each for each in self.arguments if each.is_array]
        head = [f"class Array_{each.name}" for each in arrays]
        head += ["class Scale = void"] * (self.form == "grouped")
        head.append(f"class T = element_of<Array_{arrays[0].name}>")
        conditions = [CONDITIONS[self.types]] + [
            f"std::is_same_v<element_of<Array_{each.name}>, {self.element(each)}>"
            for each in arrays]
        head.append(f"std::enable_if_t<{' && '.join(conditions)}, int> = 0")
        parameters = ["sycl::queue& queue", *map(self.parameter, self.arguments)]
        if self.form == "strided":
            parameters += ["std::int64_t batch_size"]
        elif self.form == "grouped":
            parameters += ["std::int64_t group_count", "const std::int64_t* group_size"]
        parameters += ["const call_end& end = {}", "const events& after_mode = {}"]
        return (f"template <{', '.join(head)}>\n"
                f"sycl::event {self.name}({', '.join(parameters)}) {{\n"
                "  const events& earlier = after_mode.empty() ? end.earlier : after_mode;\n"
                f"  {self.body()}\n}}\n")


def main() -> None:
    table: dict[str, Row] = tomllib.loads(Path(sys.argv[1]).read_text())
    forms = {"no": ["plain"], "yes": ["plain", "strided", "grouped"]}
    text = "// Generated from blas.toml.\n#pragma once\n\n"
    text += "#include <oneapi/mkl/detail/blas_call.hpp>\n"
    text += "\nnamespace falx::maths {\nnamespace mkl = oneapi::mkl;\n"
    for layout in "column_major", "row_major":
        text += f"\nnamespace {layout} {{\n\n"
        text += "\n".join(Function(name, row, form, layout == "row_major").text()
                          for name, row in table.items()
                          for form in forms[row.get("batch", "no")])
        text += f"\n}} // namespace {layout}\n"
    Path(sys.argv[2]).write_text(text + "\n} // namespace falx::maths\n")


if __name__ == "__main__":
    main()
