"""Random kernels for device.hpp. A seed always gives the same kernel.

Every kernel is free of data races and undefined behaviour, so it has exactly one right result.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum

from expressions import Expressions


class Together(IntEnum):
    """Which work-items are sure to reach a statement together."""

    NONE = 0
    SUB_GROUP = 1
    GROUP = 2


@dataclass(frozen=True)
class Scope:
    together: Together
    depth: int = 0
    may_break: bool = False
    may_return: bool = False

    def inner(self, together: Together) -> "Scope":
        return replace(self, together=min(self.together, together), depth=self.depth + 1)


Statement = Callable[[Scope], str]


class Kernel:
    """Every kind of control flow, over odd sizes. Subclasses lean on one matter each."""

    kind = "general"

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.grouped = self.random.random() < 0.6
        self.sub_group = self.random.choice([0, 0, 0, 8, 16, 32, 32]) if self.grouped else 0
        self.make = Expressions(self.random, self.grouped, self.sub_group != 0)
        self.budget = self.random.randint(5, 14)
        self.names = 0
        # Of the kernel's own members, its local blocks and its private variable `block`.
        self.alignment = 4

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def block(self, scope: Scope) -> str:
        return " ".join(self.statement(scope) for _ in range(self.random.randint(1, 2)))

    def statement(self, scope: Scope) -> str:
        self.budget -= 1
        weights, kinds = zip(*self.statement_kinds(scope))
        chosen: Statement = self.random.choices(kinds, weights)[0]
        return chosen(scope)

    def statement_kinds(self, scope: Scope) -> list[tuple[int, Statement]]:
        """Each with its weight."""
        kinds: list[tuple[int, Statement]] = [
            (5, self.assignment), (2, self.store), (1, self.atomic), (2, self.private)]
        if self.budget > 0 and scope.depth < 4:
            kinds += [(4, self.branch), (4, self.loop), (1, self.switch), (1, self.call)]
        if scope.may_break or scope.may_return:
            kinds.append((3, self.jump))
        if self.grouped and scope.together == Together.GROUP:
            kinds.append((4, self.group_operation))
        if self.sub_group and scope.together >= Together.SUB_GROUP:
            kinds.append((4, self.sub_group_operation))
        return kinds

    def pick(self, *forms: str) -> str:
        return self.make.fill(self.random.choice(forms))

    def assignment(self, _: Scope) -> str:
        return self.pick(
            "$V += $W;", "$V ^= $W;", "$V = $V * 3 + $W;", "i = small($I);", "i = small(i + $U);",
            "w = w * 5 + ($W ^ u64($W) << 29);", "w += w / (u64($W % 9) + 1) + u64($I) % ($U + 1);",
            "f = bounded($F);", "d = d * 0.5 + double($F) + t.doubles[$I];",
            "t.approximate[t.id] = $M;")

    def store(self, _: Scope) -> str:
        return self.pick(
            "t.words[t.id] += $W;", "t.words[t.count + t.count - 1 - t.id] ^= $W;",
            "t.words[2 * t.count + 3 * t.id + $B] += $W;", "t.bytes[int(t.id)] += u8($W);",
            "t.words[5 * t.count + t.permutation[t.id]] += $W;", "t.records[t.id] = t.table[$I];",
            "t.records[t.id].y += $W;", "t.longs[u32(t.id)] += w + $W;",
            "t.records[t.id].z = $W; t.records[t.id].x += 1; t.records[t.id].y ^= $W;",
            "for (int field : {2, 0, 1}) t.words[2 * t.count + 3 * t.id + field] += $W;",
            "if (t.id == t.n) t.words[6 * t.count] += $W;")

    def atomic(self, _: Scope) -> str:
        return self.pick(
            "t.add(t.counters[$W % 8], $W);", "t.add(t.counters[$U % 8], $W);",
            "t.raise(t.counters[8 + $U % 4], $W);", "t.add(t.total[0], float($W % 4));",
            "t.add(t.counters[13], t.add(t.counters[12], 1U));")

    def private(self, _: Scope) -> str:
        return self.pick(
            "p[$W % 6] += $W;", "p[$U % 6] ^= $W;", "$V += p[$W % 6];", "$V += p[$U % 6];",
            "q[$W % 5] = u8($W);", "$V += q[$W % 5];", "r[$W % 2] = t.table[$I];",
            "$V += r[$U % 2].y + r[$W % 2].z;", "*($C ? p + 1 : &t.words[t.id]) += $W;")

    def agreement(self, scope: Scope) -> tuple[Together, str]:
        """A small number, and which work-items agree on it."""
        forms = [(Together.NONE, "($W % 5)"), (Together.NONE, "u32(($I) & 7)"),
                 (Together.GROUP, "$U")]
        if self.grouped and scope.together == Together.GROUP:
            forms += [(Together.GROUP, "$U"), (Together.GROUP, "t.threes[t.id]")]
        if self.sub_group:
            forms.append((Together.SUB_GROUP, "t.sub_group"))
        together, form = self.random.choice(forms)
        return together, self.make.fill(form)

    def branch(self, scope: Scope) -> str:
        together, number = self.agreement(scope)
        condition = self.pick("$C") if together == Together.NONE else f"{number} % 3 != 1"
        text = f"if ({condition}) {{ {self.block(scope.inner(together))} }}"
        if self.random.random() < 0.5:
            text += f" else {{ {self.block(scope.inner(together))} }}"
        return text

    def switch(self, scope: Scope) -> str:
        together, number = self.agreement(scope)
        inner = replace(scope.inner(together), may_break=False)
        cases = [f"{label}: {{ {self.statement(inner)} }} {self.pick('break;', 'break;', '')}"
                 for label in ("case 0", "case 1: case 3", "default")]
        return f"switch ({number}) {{ {' '.join(cases)} }}"

    def loop(self, scope: Scope) -> str:
        together, number = self.agreement(scope)
        uniform = together == Together.GROUP and number != "t.threes[t.id]"
        # Work-items that may leave early cannot meet at a barrier.
        jumps = together == Together.NONE or self.random.random() < 0.3
        inner = replace(scope.inner(Together.NONE if jumps else together), may_break=jumps)
        counter = self.fresh("k")
        end = f"{counter}_end"
        style = self.random.random()
        if together == Together.NONE and style < 0.4:
            kind = self.random.choice(["int", "long", "u32"])
            head = self.make.fill(f"for ({kind} {counter} = $N, {end} = $U * 9 + 40; "
                                  f"{counter} < {end}; {counter} += 29)")
        else:
            head = f"for (u32 {counter} = 0, {end} = {number} % 5; {counter} < {end}; ++{counter})"
        with self.make.counting(counter, uniform):
            body = self.block(inner)
        if jumps and style > 0.9:
            # A second entry makes the loop irreducible.
            return self.make.fill(
                f"{{ u32 {counter} = 0; if ($C) goto {end}; while (++{counter} < 4) "
                f"{{ {{ {body} }} {end}: $V += $W; }} }}")
        return f"{head} {{ {body} }}"

    def call(self, scope: Scope) -> str:
        """A return leaves any number of loops at once."""
        inner = replace(scope.inner(Together.NONE), may_break=False, may_return=True)
        return f"[&] {{ {self.block(inner)} {self.statement(inner)} }}();"

    def jump(self, scope: Scope) -> str:
        ways = ["break", "continue"] * scope.may_break + ["return"] * scope.may_return
        condition = self.pick("$C", "$C", "$U == 2")
        action = self.pick("", "$V += $W;")
        return f"if ({condition}) {{ {action} {self.random.choice(ways)}; }}"

    def group_operation(self, _: Scope) -> str:
        return self.pick(
            "t.barrier();",
            "t.local[t.lid] = $W; t.barrier(); $V += t.local[u32($I) % t.size]; t.barrier();",
            # Another sub-group may still be using the slot that this overwrites.
            "t.barrier(); t.local[t.size - 1 - t.lid] = $W; t.barrier(); $V += t.local[t.lid];"
            " t.barrier();",
            "t.local[t.lid] = $W; t.barrier(); "
            "if (t.lid + $U < t.size / 2) $V += t.local[t.lid + 1];"
            " t.barrier();",
            "t.local[t.lid] = 0; t.barrier(); if ($C) t.add(t.local[$W % t.size], $W); t.barrier();"
            " $V += t.local[t.lid]; t.barrier();",
            "t.local[t.lid] = $W; t.barrier(); "
            "if (t.lid < $U * 8) t.local[t.lid] += $U; t.barrier();"
            " if (t.lid == $U * 5) t.local[t.lid] ^= 1; t.barrier(); $V += t.local[t.lid];"
            " t.barrier();",
            "if (t.lid == 0) t.local[0] = $W; t.barrier(); $V += t.local[0]; t.barrier();")

    def sub_group_operation(self, _: Scope) -> str:
        return self.pick(
            "$V += t.shuffle($W, $W % t.lanes);", "$V += t.shuffle($W, $U % t.lanes);",
            "w += t.shuffle(w, (t.lane + 1) % t.lanes);", "$V += t.any($C);", "$V += t.sum($W);",
            "t.local[t.lid] = $W; t.sub_group_barrier(); "
            "$V += t.local[t.lid - t.lane + $W % t.lanes];"
            " t.sub_group_barrier();")

    def sizes(self) -> tuple[int, list[int], list[int]]:
        """The dimensions, then the global and local sizes, slowest first."""
        dimensions = self.random.choice([1, 1, 2, 2, 3])
        widths = [1, 3, 4, 7, 8, 16, 20, 32, 33] + ([48, 64, 100, 128] if dimensions == 1 else [])
        local = [self.random.randint(1, 3) for _ in range(dimensions - 1)]
        local.append(self.random.choice(widths))
        if self.grouped:
            return dimensions, [size * self.random.randint(1, 2) for size in local], local
        return dimensions, local[:-1] + [self.random.randint(1, 300 // dimensions**2)], local

    def declarations(self) -> list[str]:
        """Of further variables."""
        return []

    def text(self) -> str:
        body = []
        while self.budget > 0:
            body.append("    " + self.statement(Scope(Together.GROUP)))
        dimensions, whole, local = self.sizes()
        extent = f"sycl::range<{dimensions}>({', '.join(map(str, whole))})"
        if self.grouped:
            extent = (f"sycl::nd_range<{dimensions}>({extent}, "
                      f"sycl::range<{dimensions}>({', '.join(map(str, local))}))")
        name = f"{self.kind}_{self.seed}"
        return "\n".join([
            f"struct {name} {{",
            f"  static constexpr std::size_t alignment = {self.alignment};",
            "  template <class Item> static void run(Item& t) {",
            "    u32 a = u32(t.id), b = t.input[t.id], c = t.n;",
            "    int i = int(t.x);",
            "    u64 w = t.id;",
            "    float f = float(t.y);",
            "    double d = 1;",
            "    u32 p[6] = {};",
            "    u8 q[5] = {};",
            "    record r[2] = {};",
            *self.declarations(),
            *body,
            "    t.results[t.id] = digest(a, b, c, i, w, f, d, p[t.n], q[t.n], r[t.n % 2].y);",
            "  }",
            "};",
            f'const bool added_{name} = add<{name}, {self.sub_group}>("{self.kind}:{self.seed}", '
            f"{extent});", ""])
