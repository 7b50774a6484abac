"""Kernels of six random integer expressions, over all widths and 1, 2 or 4 lanes."""

from dataclasses import dataclass, replace
from random import Random

from harness import Argument, Program, differences, faults, listed, unpack
from trees import INPUTS, ITEMS, NAMES, Node, generate, type_name

PER_KERNEL = 6
BUFFERS = [Argument(f"u{name}[]={listed(INPUTS[bits])}") for bits, name in NAMES.items()]


@dataclass(frozen=True)
class Kernel:
    trees: list[Node]
    # NVIDIA's driver compiles a kernel differently if it converts a float to an integer, and again if it divides doubles.
    converts: bool
    divides: bool

    def text(self) -> str:
        lanes = self.trees[0].lanes
        inputs = ",".join(f"global {type_name(bits, 4)}*restrict i{bits}" for bits in NAMES)
        lines = [f"kernel void KERNEL(global ulong4*o,{inputs},global int*f){{", "uint g=get_global_id(0),trips=i32[g].x%5;"]
        for bits in NAMES:
            own = type_name(bits, lanes)
            lines += [f"{own} {v}{bits}=((global {own}*)(i{bits}+{at * ITEMS}+g))[0];" for at, v in enumerate("abc")]
        if self.converts:
            lines.append(f"f[g]=(int)((float)(a32{'.x' if lanes > 1 else ''}>>9)*0.3f);")
        if self.divides:
            lines.append(f"f[{ITEMS}+g]=as_int2(1.0/(i32[g].y|1)).y;")
        long = type_name(64, lanes)
        for at, tree in enumerate(self.trees):
            lines.append(f"*(global {long}*)(o+{at * ITEMS}+g)=convert_{long}({tree.text()});")
        return "\n".join([*lines, "}\n"])

    def judge(self, outputs: list[bytes]) -> list[str]:
        results, found = unpack(outputs[0], "Q"), []
        for at, tree in enumerate(self.trees):
            got = [results[4 * (at * ITEMS + item) + lane] for item in range(ITEMS) for lane in range(tree.lanes)]
            found += differences(f"expression {at}", got, tree.values())
        return found

    def program(self) -> Program:
        results = Argument(f"ulong4[{len(self.trees) * ITEMS}]", is_output=True)
        return Program(self.text(), [results, *BUFFERS, Argument(f"int[{2 * ITEMS}]")], self.judge, ITEMS, ITEMS)


def has_doubles(seed: int) -> bool:
    """The compiler looks for doubles in a whole module, so the seeds that share one must agree."""
    return seed // 100 % 3 == 1


def kernel_of(seed: int) -> Kernel:
    rng = Random(seed)
    lanes, converts = rng.choice([1, 1, 1, 1, 2, 2, 4]), rng.random() < 0.6
    widths, depths = [8, 16, 32, 32, 64, 64], [2, 3, 4, 4, 5]
    trees = [generate(rng, rng.choice(widths), lanes, rng.choice(depths)) for _ in range(PER_KERNEL)]
    return Kernel(trees, converts, divides=has_doubles(seed))


def program(seed: int) -> Program:
    return kernel_of(seed).program()


def reduced(kernel: Kernel, options: list[str]) -> list[str]:
    """Return a line with the smallest part of one of the kernel's expressions that is wrong by itself."""
    smallest, candidates = "none is wrong by itself", kernel.trees
    while candidates:
        found = faults([replace(kernel, trees=[tree]).program() for tree in candidates], options)
        wrong = [(tree, lines[0]) for tree, lines in zip(candidates, found) if lines]
        if not wrong:
            break
        tree, fault = wrong[0]
        smallest = f"{tree.text()}: {fault}"
        candidates = sorted(set(tree.smaller()), key=lambda tree: len(tree.text()))
    return [f"reduced: {smallest}"]
