"""Kernels that reach one place in memory in several ways."""

from kernel import Kernel, Scope, Statement, Together


class MemoryKernel(Kernel):
    """Type punning across barriers, written members, aliases, and over-aligned types."""

    kind = "memory"

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.alignment = self.random.choice([4, 4, 64, 256, 1024, 4096])
        # A kernel that writes no member keeps its captures where the launch put them.
        self.writes_members = self.random.random() < 0.5

    def declarations(self) -> list[str]:
        return ["    block<alignment> blocks[2] = {};"]

    def statement_kinds(self, scope: Scope) -> list[tuple[int, Statement]]:
        kinds = super().statement_kinds(scope) + [(8, self.alias), (4, self.aligned)]
        if self.writes_members:
            kinds.append((6, self.member))
        if self.grouped and scope.together == Together.GROUP:
            kinds += [(14, self.pun), (4, self.shared_alias)]
        return kinds

    def member(self, _: Scope) -> str:
        return self.pick(
            "t.own->value += $W;", "$V += t.own->value;", "t.own->value ^= $W; $V += t.own->value;",
            "t.own->slots[$W % 3] += $W; $V += t.own->slots[$U % 3];",
            "const_cast<members*>(t.own)->cursor = $C ? &t.words[t.id] : p + 2;",
            "if (t.own->cursor) *t.own->cursor += $W;")

    def alias(self, _: Scope) -> str:
        """Writes a word, changes it by another name, and reads it by the first."""
        names = self.random.choice([
            ["t.field[t.id]", "t.shifted[t.shift + long(t.id)]"],
            ["t.field[t.id]", "t.shifted[t.shift + long(t.id)]", "t.links[0][t.id]",
             "t.links[1][t.shift + long(t.id)]", "t.links[$W % 2 * 2][t.id]"],
            ["t.words[t.id]", "t.links[2][t.id]", "*t.pointers[t.id]"],
            ["p[1]", "*t.pointers[t.id]"]])
        first, second = self.random.sample(names, 2)
        text = f"{first} += $W; {second} ^= $W; $V += {first};"
        if "pointers" in text:
            text = f"t.pointers[t.id] = $C ? p + 1 : &t.words[t.id]; {text}"
        return self.pick(text)

    def shared_alias(self, _: Scope) -> str:
        """Work-items hand each other pointers to memory that the group shares."""
        place = self.random.choice(["t.local", "t.tile()"])
        return self.pick(
            f"t.barrier(); {place}[t.lid] = $W; "
            f"t.pointers[t.count + t.group * t.size + t.lid] = {place} + t.lid; t.barrier(); "
            "*t.pointers[t.count + t.group * t.size + t.size - 1 - t.lid] += $W; "
            f"t.barrier(); $V += {place}[t.lid]; t.barrier();")

    def pun(self, _: Scope) -> str:
        """Fills memory as one type and, after a barrier, reads it as another."""
        place = self.random.choice(["t.local", "t.local", "t.tile()"])
        index = self.random.choice(["0", "0", "$U % t.size", "t.size - 1 - t.lid"])
        words, floats, halves = (f"as<{each}>({place})" for each in ("u32", "float", "short"))
        counter = self.fresh("k")
        value = f"($W + {counter})"
        write, read = self.random.choice([
            (f"{words}[t.lid] = {value};", f"{halves}[{index}]"),
            (f"{words}[t.lid] = {value} % 4096 + 0x42000000;", f"{floats}[{index}] * 0x1p18F"),
            (f"{floats}[t.lid] = {value} % 1000;", f"{words}[{index}]"),
            (f"{halves}[2 * t.lid] = {value}; {halves}[2 * t.lid + 1] = $W;", f"{words}[{index}]")])
        rounds = self.random.choice(["1", "t.n", "t.n"])
        # A variable that crosses the barriers is itself an access that keeps others in place.
        target = self.random.choice(["w", "t.longs[t.id]", "t.longs[t.id]"])
        with self.make.counting(counter, True):
            return self.pick(
                f"t.barrier(); for (u32 {counter} = 0; {counter} < {rounds}; ++{counter}) "
                f"{{ {write} t.barrier(); {target} += u64(long({read})); t.barrier(); }}")

    def aligned(self, scope: Scope) -> str:
        forms = ["blocks[$W % 2].words[$U % 3] += $W; $V += blocks[$U % 2].words[$W % 3];",
                 "$V += t.misalignment(&blocks[$W % 2], alignment);",
                 "$V += t.misalignment(t.own, alignof(captured<alignment>));"]
        if self.grouped:
            forms.append("$V += t.misalignment(t.local_block, alignment);")
        if self.grouped and scope.together == Together.GROUP:
            forms.append("if (t.lid == 0) t.local_block[1] = $W; t.barrier(); "
                         "$V += t.local_block[1]; t.barrier();")
        return self.pick(*forms)
