"""Kernels with the ways of using memory and loops that the CPU's plans look for."""

from kernel import Kernel, Scope, Statement, Together


class PatternKernel(Kernel):
    """Butterflies, rows, columns, tallies, tables, long loops, and work-items that end early.

    Ending before a barrier is not valid SYCL, although GPUs allow it, so these are for the CPU.
    """

    kind = "pattern"

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.budget = self.random.randint(2, 7)
        self.uses_barriers = self.grouped and self.random.random() < 0.7
        self.ends_early = not self.sub_group and self.random.random() < 0.4

    def declarations(self) -> list[str]:
        pitch = self.pick("row_length", "(t.n * 5 + 1)")
        number = self.pick("t.id", "t.permutation[t.id]")
        lines = [f"    u32* const row = t.rows + {number} * {pitch};"]
        # What a work-item leaves in local memory outlasts it.
        return lines + ["    t.local[t.lid] = b; t.barrier();"] * self.uses_barriers

    def statement_kinds(self, scope: Scope) -> list[tuple[int, Statement]]:
        kinds = [(weight, kind) for weight, kind in super().statement_kinds(scope)
                 if self.uses_barriers or kind != self.group_operation]
        kinds += [(6, self.walk), (6, self.fields), (4, self.neighbour), (3, self.tally),
                  (1, self.table), (3, self.long_loop)]
        if scope.together == Together.GROUP:
            kinds += [(20 * self.uses_barriers, self.butterfly), (6 * self.ends_early, self.end)]
        return kinds

    def end(self, _: Scope) -> str:
        return self.pick("if ($C) { t.longs[t.id] += a ^ b ^ c; return; }",
                         "if (t.id + $U * 9 >= t.count) return;")

    def butterfly(self, _: Scope) -> str:
        """Each work-item that acts has a pair of places to itself."""
        step = self.fresh("k")
        element, size = self.random.choice(
            [("u32", "t.size")] * 4 + [("u64", "t.size / 2"), ("u8", "t.size")])
        at = f"as<{element}>(t.local)"
        acts, low, high = self.random.choice([
            (f"t.lid < {size} && (t.lid ^ {step}) > t.lid", "t.lid", f"t.lid ^ {step}"),
            (f"t.lid < {size} && (t.lid & {step}) != 0", f"t.lid ^ {step}", "t.lid"),
            (f"t.lid < {size} / 2", f"2 * t.lid - (t.lid & ({step} - 1))", f"low + {step}"),
            (f"t.lid < {size} / 2", f"t.lid / {step} * 2 * {step} + t.lid % {step}",
             f"low + {step}"),
            (f"t.lid < {size} / (2 * {step})", f"2 * {step} * (t.lid + 1) - 1", f"low - {step}"),
            (f"t.lid < {size} && t.lid % 2 == $U % 2", "t.lid >> 1", f"low + {size} / 2"),
            (f"t.lid < {size} / 2", "2 * t.lid", "low + 1")])
        action = self.random.choice([
            f"if ({at}[low] > {at}[high]) std::swap({at}[low], {at}[high]);",
            f"{at}[high] += {at}[low] + $W;",
            f"if ($C) {at}[low] ^= $W; else $V += {at}[high];"])
        return self.pick(
            f"t.barrier(); for (u32 {step} = 1 << $B; {step} < {size}; {step} *= 2) "
            f"{{ if ({acts}) {{ const u32 low = {low}, high = {high}; {action} }} t.barrier(); }}"
            " $V += t.local[t.lid ^ $U]; t.barrier();")

    def walk(self, _: Scope) -> str:
        """Along a row, or down a column."""
        k = self.fresh("k")
        length = self.pick("16", "t.n * 5", "$W % 17", "$U + 8")
        longer = self.pick("40", "t.n * 11", "$W % 50")
        head, body = self.random.choice([
            (length, f"row[{k}] = a = a * 3 + row[{k}];"),
            (length, f"row[15 - {k}] += t.input[t.id * 9 + {k}];"),
            (length, f"row[{k} / 2] += row[{k}] + 1;"),
            (f"{length} - 1", f"row[{k} + 1] += row[{k}] + b;"),
            (longer, f"as<u8>(row)[{k}] ^= b += t.input_bytes[t.id * 37 + {k}];"),
            (longer, f"d = d * 0.5 + t.doubles[long(t.id) * t.n * 3 + {k}];"),
            (longer, f"$V = $V * 5 + t.input[{k} * 300 + t.id];"),
            (longer, f"f = f * 0.5F + t.floats[{k} * long(t.n) * 99 + t.x];")])
        return self.pick(
            f"for (int {k} = 0, {k}_end = int({head}); {k} < {k}_end; ++{k}) {{ {body} }}")

    def fields(self, _: Scope) -> str:
        """Loads and stores that overlap in any order."""
        def place() -> str:
            element, count = self.random.choice([("u32", 8)] * 5 + [("u8", 8), ("u64", 3)])
            return f"as<{element}>(row)[{self.random.randrange(count)}]"

        def run() -> str:
            element = self.random.choice(["u32", "u32", "u8", "u64"])
            first, form = self.random.randrange(4), self.random.choice(["{} = $V;", "$V += {};"])
            return " ".join(form.format(f"as<{element}>(row)[{first + each}]")
                            for each in range(self.random.randint(2, 4)))

        steps = " ".join(self.random.choice(
            [run(), run(), f"{place()} += $V;", f"$V ^= {place()};", "row[a % 8] ^= c;"]
        ) for _ in range(self.random.randint(2, 6))).split(";")
        for index in range(0, len(steps) - 2, 3):
            steps[index], steps[index + 1] = steps[index + 1], steps[index]
        return self.pick(";".join(steps))

    def neighbour(self, _: Scope) -> str:
        """An index that has no stride, and is mostly that of the next work-item less one."""
        return self.pick(
            "$V += t.input[sycl::clamp(int(t.x) + int($U) - 3, 0, int($U * 9))];",
            "$V += t.input_bytes[sycl::min(u32(t.id) - $U, 70U)];",
            "d += t.doubles[$C ? int(t.x) : int(t.x) + int($U)];",
            "t.words[t.id < t.count - $U ? t.id : t.count + t.id] += $W;",
            "$V += t.input[long(t.y) * t.n * 40 + int(t.x + $U)] + t.input_bytes[t.y * 9];",
            "t.longs[(u32(t.id) + t.threes[t.id]) - 3] += w;")

    def tally(self, _: Scope) -> str:
        return self.pick("t.add(t.sums[$W % 300], $W);", "t.add(t.sums[$W % 60000], 1U);",
                         "t.add(t.sums[$U], $W);", "t.raise(t.peaks[$W % 9000], $W);")

    def table(self, _: Scope) -> str:
        return self.pick(
            "{ u32 fixed[40]; for (u32 at = 0; at < 40; ++at) fixed[at] = at * at ^ 77; "
            + self.random.choice(["", "if ($C) fixed[3] = 5; "]) + "$V += fixed[$W % 40]; }")

    def long_loop(self, scope: Scope) -> str:
        left = self.fresh("k")
        inner = Scope(Together.NONE, depth=scope.depth + 2, may_break=True)
        return self.pick(f"for (u32 {left} = $W % 70; {left} != 0; --{left}) ") + (
            f"{{ c = c * 7 + {left}; {self.assignment(inner)} {self.jump(inner)} }}")

    def sizes(self) -> tuple[int, list[int], list[int]]:
        if not self.grouped:
            return super().sizes()
        local = self.random.choice([[64], [64], [128], [256], [2, 64], [16, 4], [8, 8],
                                    [4, 16], [64, 1]])
        return len(local), [size * self.random.randint(1, 3) for size in local], local
