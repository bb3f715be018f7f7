"""Random expressions with no side effect. In a form, `$` and a letter stand for one of:

V  a word variable     W  any 32-bit word      C  a condition     F  a finite float
N  an id or counter    I  an index into the inputs, often with a stride between work-items
U  a number below 8 that a whole work-group agrees on     B  0, 1 or 2     M  inexact maths
"""

import random
import re
from collections.abc import Iterator
from contextlib import contextmanager

# The first list of each pair ends the recursion.
FORMS: dict[str, tuple[list[str], list[str]]] = {
    "V": (["a", "b", "c"], []),
    "B": (["0", "1", "2"], []),
    "W": (["$V", "$V", "u32($N)", "$U", "u32(w >> 7)", "0x9e3779b9U"],
          ["t.input[$I]", "t.input[$I]", "u32(t.input_bytes[$I])", "t.table[$I].z", "u32($I)",
           "($W + $W)", "($W * $W)", "($W ^ $W >> 3)", "($W << ($W & 31))", "($W / ($W | 1))",
           "u32(int($W) % int($W % 100 + 1))", "($C ? $W : $W)", "sycl::min($W, $W)",
           "sycl::popcount($W)", "u32(int(bounded($F)))", "u32(short($W))"]),
    "I": (["long($N)", "long(int($N) + int($U))", "long(i)", "long($U)"],
          ["($I + $I)", "($I - $I)", "($I * 2)", "($I * 3)", "long(small($I) * int($U))",
           "long(u8($I + 240))", "long(std::int8_t($I + 120))", "long(u32($I) % 1000)",
           "long(int($I) / int($U * 7 + 1))", "long(int($I) % int($U * 9 + 1))", "($I >> 1)",
           "($I >> 4)", "($I & 31)", "($I & -8)", "($I | 1)", "~$I", "long($W % 64)",
           "long(u32($I + 100000) - 50000U) % 4096", "($U > 2 ? $I : $I)"]),
    "C": (["($V % 3 == 0)", "(long($N) < long($U) * 9)", "($N == $U)"],
          ["($I < $I)", "(u32($I) >= $U * 11)", "(int($I) <= 20)", "($I != $I)", "($W < $W)",
           "($F < $F)", "($C && $C)", "($C || $C)", "($U < 3 && $C)", "!$C"]),
    "F": (["f", "float($N)", "0.375F"],
          ["t.floats[$I]", "t.table[$I].x", "float($W % 1000)", "($F + $F)", "($F * $F)",
           "($F / (sycl::fabs($F) + 1))", "sycl::fma($F, $F, $F)", "sycl::floor($F)",
           "($C ? $F : $F)"]),
    "M": (["sycl::exp(f / 16)", "sycl::log(sycl::fabs(f) + 2)", "sycl::sin(f)", "sycl::atan(f)",
           "sycl::pow(sycl::fabs(f), 0.3F)", "sycl::sqrt(sycl::fabs(f))", "float(sycl::cos(d))",
           "sycl::tgamma(sycl::fabs(f) / 64 + 1)"], []),
}


class Expressions:
    def __init__(self, source: random.Random, grouped: bool, has_sub_groups: bool) -> None:
        self.random = source
        self.ids = ["t.id", "t.x", "t.x", "t.y"] + ["t.lid"] * grouped + ["t.lane"] * has_sub_groups
        self.uniforms = ["t.n", "t.n", "2U", "(t.input[5] % 8)"] + ["u32(t.group % 8)"] * grouped

    @contextmanager
    def counting(self, counter: str, uniform: bool) -> Iterator[None]:
        """Lets expressions use a loop's counter."""
        names = self.uniforms if uniform else self.ids
        names += [counter] * 3
        yield
        del names[-3:]

    def fill(self, form: str, depth: int = 0) -> str:
        return re.sub(r"\$([A-Z])", lambda found: self.expand(found[1], depth), form)

    def expand(self, kind: str, depth: int) -> str:
        if kind in "NU":
            return self.random.choice(self.ids if kind == "N" else self.uniforms)
        leaves, branches = FORMS[kind]
        deeper = branches and self.random.random() < 0.75 - 0.25 * depth
        return self.fill(self.random.choice(branches if deeper else leaves), depth + 1)
