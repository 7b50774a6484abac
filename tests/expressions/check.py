#!/usr/bin/env python3
"""Runs kernels of random integer expressions on the Vulkan device, and compares them with their values in Python.

VULCL names the compiler. The exit status is 1 if any expression is wrong.
"""

import argparse
import json
import os
import struct
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from random import Random

from trees import INPUTS, ITEMS, NAMES, Node, generate, type_name

PER_KERNEL, PER_MODULE = 6, 25


@dataclass(frozen=True)
class Kernel:
    trees: list[Node]
    # NVIDIA's driver compiles a kernel differently if it converts a float to an integer.
    converts: bool

    def text(self, name: str, first_result: int) -> str:
        lanes = self.trees[0].lanes
        inputs = ",".join(f"global {type_name(bits, 4)}*restrict i{bits}" for bits in NAMES)
        lines = [f"kernel void {name}(global ulong4*o,{inputs},global int*f){{", "uint g=get_global_id(0),trips=i32[g].x%5;"]
        for bits in NAMES:
            own = type_name(bits, lanes)
            lines += [f"{own} {v}{bits}=((global {own}*)(i{bits}+{at * ITEMS}+g))[0];" for at, v in enumerate("abc")]
        if self.converts:
            lines.append(f"f[g]=(int)((float)(a32{'.x' if lanes > 1 else ''}>>9)*0.3f);")
        long = type_name(64, lanes)
        for at, tree in enumerate(self.trees, first_result):
            lines.append(f"*(global {long}*)(o+{at * ITEMS}+g)=convert_{long}({tree.text()});")
        return "\n".join([*lines, "}\n"])


def kernel_of(seed: int) -> Kernel:
    rng = Random(seed)
    lanes, converts = rng.choice([1, 1, 1, 1, 2, 2, 4]), rng.random() < 0.6
    widths, depths = [8, 16, 32, 32, 64, 64], [2, 3, 4, 4, 5]
    return Kernel([generate(rng, rng.choice(widths), lanes, rng.choice(depths)) for _ in range(PER_KERNEL)], converts)


def are_right(kernels: list[Kernel], options: list[str]) -> list[bool]:
    """Run the kernels as one module, and return whether each of their expressions in turn is right."""
    source, trees = "", list[Node]()
    for at, kernel in enumerate(kernels):
        source += kernel.text(f"k{at}", len(trees))
        trees += kernel.trees
    inputs = {f"i{bits}": f"u{name}[]={','.join(map(str, INPUTS[bits]))}" for bits, name in NAMES.items()}
    launch = {"global": [ITEMS], "local": [ITEMS], "args": ["o", *inputs, "f"]}
    file = {
        "version": 1,
        "program": "program.cl",
        "options": ["-w", *options],
        "buffers": {"o": {"data": f"ulong4[{len(trees) * ITEMS}]", "save": "results"}, "f": f"int[{ITEMS}]", **inputs},
        "launches": [{"kernel": f"k{at}", **launch} for at in range(len(kernels))],
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "program.cl").write_text(source)
        Path(folder, "launch.json").write_text(json.dumps(file))
        command = [os.environ.get("VULCL", "vulcl"), "run", str(Path(folder, "launch.json"))]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        results = struct.iter_unpack("<4Q", Path(folder, "results").read_bytes())
    return [[lane for _ in range(ITEMS) for lane in next(results)[: tree.lanes]] == tree.values() for tree in trees]


def reduced(kernel: Kernel, tree: Node, options: list[str]) -> str:
    """Return the text of a smaller tree that is wrong too."""
    if are_right([replace(kernel, trees=[tree])], options)[0]:
        return f"wrong only beside the kernel's other expressions: {tree.text()}"
    while trees := sorted(set(tree.smaller()), key=lambda tree: len(tree.text())):
        right = are_right([replace(kernel, trees=[tree]) for tree in trees], options)
        if all(right):
            break
        tree = trees[right.index(False)]
    return tree.text()


def faults(seeds: range, options: list[str]) -> list[str]:
    kernels = [kernel_of(seed) for seed in seeds]
    wrong = [divmod(at, PER_KERNEL) for at, right in enumerate(are_right(kernels, options)) if not right]
    return [f"seed {seeds[k]}, expression {at}: {reduced(kernels[k], kernels[k].trees[at], options)}" for k, at in wrong]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("start", type=int, help="the first kernel's seed")
    parser.add_argument("end", type=int, help="one past the last")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="options for the compiler")
    arguments = parser.parse_args()
    seeds, count = range(arguments.start, arguments.end), 0
    modules = [seeds[at : at + PER_MODULE] for at in range(0, len(seeds), PER_MODULE)]
    with ProcessPoolExecutor() as pool:
        for found in pool.map(partial(faults, options=arguments.options), modules):
            count += len(found)
            for fault in found:
                print(fault, flush=True)
    print(f"{len(seeds) * PER_KERNEL} expressions, {count} wrong")
    return int(count > 0)


if __name__ == "__main__":
    sys.exit(main())
