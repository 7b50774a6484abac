#!/usr/bin/env python3
"""Runs seeded random programs on the Vulkan device, and compares their results with a model in Python.

VULCL names the compiler. The exit status is 1 if any program is wrong. docs/testing.md describes the kinds.
"""

import argparse
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import atomics
import floats
import harness
import idioms
import images
import integers
import subgroups
import unspecified

KINDS: dict[str, Callable[[int], harness.Program]] = {
    "integers": integers.program,
    "idioms": idioms.program,
    "floats": floats.program,
    "signs": floats.program_of_signs,
    "atomics": atomics.program,
    "subgroups": subgroups.program,
    "unspecified": unspecified.program,
    "images": images.program,
}
REDUCIBLE: dict[str, Callable[[int], integers.Kernel]] = {"integers": integers.kernel_of, "idioms": idioms.kernel_of}


def check(seeds: range, arguments: argparse.Namespace, deadline: float) -> dict[int, list[str]]:
    """Return the faults of each seed, which are run as one module."""
    if time.time() > deadline:
        return {}
    programs = [KINDS[arguments.kind](seed) for seed in seeds]
    found = dict(zip(seeds, harness.faults(programs, arguments.options)))
    for seed, program in zip(seeds, programs):
        if found[seed] and arguments.keep:
            folder = arguments.keep / f"{arguments.kind}-{seed}"
            folder.mkdir(parents=True, exist_ok=True)
            harness.write_module([program], arguments.options, folder)
        if found[seed] and arguments.reduce:
            found[seed] += integers.reduced(REDUCIBLE[arguments.kind](seed), arguments.options)
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--per-module", type=int, default=25, metavar="N", help="how many programs share a module")
    parser.add_argument("--seconds", type=float, default=float("inf"), help="start no module after this time")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="save a launch file for each wrong program here")
    parser.add_argument("--reduce", action="store_true", help="also print a smaller form of a wrong integer expression")
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("start", type=int, help="the first program's seed")
    parser.add_argument("end", type=int, help="one past the last")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="options for the compiler")
    arguments = parser.parse_args()
    if arguments.reduce and arguments.kind not in REDUCIBLE:
        parser.error("--reduce is for integers and idioms")
    seeds = range(arguments.start, arguments.end)
    modules = [seeds[at : at + arguments.per_module] for at in range(0, len(seeds), arguments.per_module)]
    count = wrong = 0
    with ProcessPoolExecutor() as pool:
        for found in pool.map(partial(check, arguments=arguments, deadline=time.time() + arguments.seconds), modules):
            count += len(found)
            wrong += sum(bool(faults) for faults in found.values())
            for seed, faults in found.items():
                for fault in faults:
                    print(f"seed {seed}: {fault}", flush=True)
    print(f"{arguments.kind}: {count} programs, {wrong} wrong")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
