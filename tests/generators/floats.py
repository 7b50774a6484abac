"""Kernels of random floating-point expressions, on infinities, NaNs and signed zeros, as inputs and as literals.

Literals matter because every compiler on the way folds them. A result that depends on a denormal is not judged.
"""

import itertools
import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import copysign, inf, isfinite, isinf, isnan, nan
from random import Random

import ieee
from harness import Argument, Program, listed, unpack
from ieee import DOUBLE, FLOAT, HALF, Format, Unknown

VALUES, PER_KERNEL = 32, 6
FORMATS = [HALF, FLOAT, DOUBLE]
SPECIAL = [0.0, -0.0, inf, -inf, nan, 1.0, -1.0]
MOST_RESULTS = 60

# Each text has its operands as {0}, {1} and {2}, its type as {T}, and its count of lanes as {N}.
OPERATIONS: dict[str, Callable[..., list[float]]] = {
    "({0} + {1})": lambda f, x, y: [f.add(x, y)],
    "({0} - {1})": lambda f, x, y: [f.add(x, -y)],
    "({0} * {1})": lambda f, x, y: [f.multiply(x, y)],
    "({0} / {1})": lambda f, x, y: f.divide(x, y),
    "(-{0})": lambda f, x: [-x],
    "fma({0}, {1}, {2})": lambda f, x, y, z: [f.fma(x, y, z)],
    "fmin({0}, {1})": lambda f, x, y: ieee.extreme(x, y, min),
    "fmax({0}, {1})": lambda f, x, y: ieee.extreme(x, y, max),
    "fabs({0})": lambda f, x: [abs(x)],
    "copysign({0}, {1})": lambda f, x, y: [copysign(x, sign) for sign in ieee.signs(y)],
    "sqrt({0})": lambda f, x: f.sqrt(x),
    "floor({0})": lambda f, x: ieee.whole(x, math.floor),
    "ceil({0})": lambda f, x: ieee.whole(x, math.ceil),
    "trunc({0})": lambda f, x: ieee.whole(x, math.trunc),
    "rint({0})": lambda f, x: ieee.whole(x, round),
    "round({0})": lambda f, x: ieee.whole(x, ieee.half_away),
    "fdim({0}, {1})": lambda f, x, y: [0.0 if x <= y else f.add(x, -y)],
    "fmod({0}, {1})": lambda f, x, y: ieee.remainder(x, y),
    "sign({0})": lambda f, x: [0.0 if isnan(x) else x if x == 0 else copysign(1.0, x)],
    "ldexp({0}, 3)": lambda f, x: [f.ldexp(x, 3)],
    "convert_{T}(convert_int{N}_sat({0}))": lambda f, x: [f.nearest(Fraction(ieee.saturated(x)))],
}
ADD, SUBTRACT, MULTIPLY, NEGATE = "({0} + {1})", "({0} - {1})", "({0} * {1})", "(-{0})"
FREQUENT = [ADD, SUBTRACT, MULTIPLY] * 5 + [NEGATE, "fma({0}, {1}, {2})", "fmin({0}, {1})", "fmax({0}, {1})"] * 2
SIGNS = ["fabs({0})"] * 16 + ["sqrt({0})", NEGATE, "fmin({0}, {1})", "fmax({0}, {1})"] * 4
COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "{0} < {1}": operator.lt,
    "{0} <= {1}": operator.le,
    "{0} > {1}": operator.gt,
    "{0} == {1}": operator.eq,
    "{0} != {1}": operator.ne,
    "!({0} >= {1})": lambda x, y: not x >= y,
    "isunordered({0}, {1})": lambda x, y: isnan(x) or isnan(y),
    "islessgreater({0}, {1})": lambda x, y: x < y or x > y,
    "isnan({0})": lambda x, _: isnan(x),
    "isinf({0})": lambda x, _: isinf(x),
    "isfinite({0})": lambda x, _: isfinite(x),
}


def any_number(rng: Random, form: Format, special: float) -> float:
    if rng.random() < special:
        return rng.choice(SPECIAL + SPECIAL[:2])
    ends = [form.largest(), 2.0**form.least_exponent, 2.0**form.precision]
    size = rng.choice([0.5, 1.5, 2.0, 2.5, 3.0, 0.25 + rng.random(), 1 + 100 * rng.random(), rng.choice(ends)])
    return form.convert(size * rng.choice([1, -1]))


def make_inputs() -> dict[Format, list[list[float]]]:
    rng = Random(1)
    return {form: [[any_number(rng, form, 0.5) for _ in range(VALUES)] for _ in "abc"] for form in FORMATS}


INPUTS = make_inputs()
BUFFERS = [Argument(f"{f.name}[]={listed([f.bits(x) for row in INPUTS[f] for x in row])}") for f in FORMATS]


@dataclass(frozen=True)
class Node:
    """`kind` is a key of one of the tables, or else says that this is an input, a literal or a conversion."""

    kind: str
    form: Format
    operands: tuple["Node", ...] = ()
    number: float = 0

    def text(self, lanes: str) -> str:
        own = self.form.name + lanes
        operands = [operand.text(lanes) for operand in self.operands]
        if self.kind == "input":
            return f"{'abc'[int(self.number)]}{self.form.name[0]}"
        if self.kind == "literal":
            names = {"inf": "INFINITY", "-inf": "-INFINITY", "nan": "NAN"}
            return f"({own})({names.get(repr(self.number), repr(self.number) + self.form.suffix)})"
        if self.kind == "convert":
            return f"convert_{own}({operands[0]})"
        if self.kind in COMPARISONS:
            return f"({self.kind.format(*operands)} ? {operands[2]} : {operands[3]})"
        return self.kind.format(*operands, T=own, N=lanes)

    def results(self, at: int, may_fuse: bool) -> list[float]:
        """Return what the expression may give for the inputs at this position."""
        if self.kind == "input":
            return [INPUTS[self.form][int(self.number)][at]]
        if self.kind == "literal":
            return [self.number]
        found = []
        for operands in itertools.product(*(operand.results(at, may_fuse) for operand in self.operands)):
            if self.kind == "convert":
                found.append(self.form.convert(operands[0]))
            elif self.kind in COMPARISONS:
                found.append(operands[2] if COMPARISONS[self.kind](*operands[:2]) else operands[3])
            else:
                found += OPERATIONS[self.kind](self.form, *operands)
        if may_fuse and self.kind in (ADD, SUBTRACT):
            found += self.fused(at)
        distinct = list({repr(x): x for x in found}.values())
        for x in distinct:
            self.form.normal(x)
        if len(distinct) > MOST_RESULTS:
            raise Unknown
        return distinct

    def fused(self, at: int) -> list[float]:
        """Return the results of a sum whose product is not rounded first."""
        found = []
        terms = list(zip(self.operands, [1, 1 if self.kind == ADD else -1]))
        for (product, sign), (other, other_sign) in (terms, terms[::-1]):
            while product.kind == NEGATE:
                product, sign = product.operands[0], -sign
            if product.kind == MULTIPLY:
                choices = [node.results(at, True) for node in (*product.operands, other)]
                found += [self.form.fma(sign * x, y, other_sign * z) for x, y, z in itertools.product(*choices)]
        return found


def generate(rng: Random, kinds: list[str], form: Format, depth: int) -> Node:
    if depth <= 0:
        return Node("input", form, number=rng.randrange(3))

    def operands(count: int) -> tuple[Node, ...]:
        nodes = [generate(rng, kinds, form, depth - rng.choice([1, 1, 2]))]
        while len(nodes) < count:
            literal = Node("literal", form, number=any_number(rng, form, 0.75))
            # The same operand twice invites `x - x = 0` and the like.
            nodes.append(rng.choice([literal, literal, literal, nodes[0], generate(rng, kinds, form, depth - 1)]))
        rng.shuffle(nodes)
        return tuple(nodes)

    choice = rng.random()
    if choice < 0.07:
        source = rng.choice([other for other in FORMATS if other != form])
        return Node("convert", form, (generate(rng, kinds, source, depth - 1),))
    if choice < 0.19:
        return Node(rng.choice(list(COMPARISONS)), form, operands(2) + operands(2))
    kind = rng.choice(kinds)
    return Node(kind, form, operands(sum(f"{{{at}}}" in kind for at in range(3))))


def fault(tree: Node, got: list[int], may_fuse: bool) -> str | None:
    for at, bits in enumerate(got):
        try:
            allowed = tree.results(at, may_fuse)
        except Unknown:
            continue
        value = tree.form.number(bits)
        if repr(value) not in map(repr, allowed):
            text = tree.text("")
            inputs = {f"{name}{f.name[0]}": INPUTS[f][row][at] for f in FORMATS for row, name in enumerate("abc")}
            used = ", ".join(f"{name} = {x}" for name, x in inputs.items() if re.search(rf"\b{name}\b", text))
            return f"{text} is {value}, not {' or '.join(map(repr, allowed[:4]))}, for {used}"
    return None


def program(seed: int) -> Program:
    return kernel(seed, [*OPERATIONS, *FREQUENT], least_depth=1, most_depth=3)


def program_of_signs(seed: int) -> Program:
    """Favour the operations from which an optimiser infers a sign, since it may then forget one of the zeros."""
    return kernel(seed, [*OPERATIONS, *FREQUENT, *SIGNS], least_depth=3, most_depth=4)


def kernel(seed: int, kinds: list[str], least_depth: int, most_depth: int) -> Program:
    rng = Random(seed)
    count, may_fuse = rng.choice([1, 1, 1, 2, 4]), rng.random() < 0.6
    lanes = str(count) if count > 1 else ""
    forms = [HALF, FLOAT, FLOAT, FLOAT, DOUBLE]
    trees = [generate(rng, kinds, rng.choice(forms), rng.randint(least_depth, most_depth)) for _ in range(PER_KERNEL)]
    items = VALUES // count

    inputs = ", ".join(f"global const {form.name} *{form.name}s" for form in FORMATS)
    lines = [f"kernel void KERNEL(global ulong *out, {inputs}) {{"]
    lines += [f"#pragma OPENCL FP_CONTRACT {'ON' if may_fuse else 'OFF'}", "uint g = get_global_id(0);"]
    for form, (row, name) in itertools.product(FORMATS, enumerate("abc")):
        own = form.name + lanes
        lines.append(f"{own} {name}{form.name[0]} = ((global const {own} *){form.name}s)[{row * items} + g];")
    for at, tree in enumerate(trees):
        lines.append(f"((global {tree.form.name}{lanes} *)(out + {at * VALUES}))[g] = {tree.text(lanes)};")

    def judge(outputs: list[bytes]) -> list[str]:
        rows = [unpack(outputs[0][8 * VALUES * at :], tree.form.bits_code)[:VALUES] for at, tree in enumerate(trees)]
        return [found for tree, row in zip(trees, rows) if (found := fault(tree, row, may_fuse))]

    results = Argument(f"ulong[{PER_KERNEL * VALUES}]", is_output=True)
    return Program("\n".join([*lines, "}"]), [results, *BUFFERS], judge, items, items)
