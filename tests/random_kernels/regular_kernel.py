"""Kernels of the shape that GPU programs have, which can be coarsened."""

from kernel import Kernel, Scope, Together


class RegularKernel(Kernel):
    """Groups of whole sub-groups, long rows, and barriers that all groups reach alike."""

    kind = "regular"

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        if self.grouped:
            self.make.ids.append(self.make.uniforms.pop())

    def atomic(self, _: Scope) -> str:
        """None gives a result, by which a work-item could wait for another."""
        return self.pick("t.add(t.counters[$W % 8], $W);", "t.raise(t.counters[8 + $U % 4], $W);")

    def agreement(self, scope: Scope) -> tuple[Together, str]:
        if self.random.random() < 0.4:
            return Together.GROUP, self.pick("$U")
        return Together.NONE, self.pick("($W % 5)", "u32(($I) & 7)")

    def sizes(self) -> tuple[int, list[int], list[int]]:
        if not self.grouped:
            whole = self.random.choice([[self.random.randint(1030, 2300)],
                                        [2, self.random.randint(500, 1150)]])
            return len(whole), whole, whole
        local = self.random.choice([[128], [256], [256], [8, 32], [16, 16], [32, 4], [8, 2, 16]])
        # Counts that no factor divides leave a last block that is not full.
        whole = local[:-1] + [local[-1] * self.random.choice([2, 4, 5, 9])]
        return len(local), whole, local
