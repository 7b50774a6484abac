"""Kernels of six integer idioms, such as a saturating sum or a three-way comparison, on random operands.

Optimisers turn these into single operations, and drivers have few tests of those. Random trees seldom hold one,
because an idiom uses the same operand twice.
"""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from harness import Program
from integers import PER_KERNEL, Kernel, has_doubles
from trees import NAMES, Node, edge, generate


@dataclass(frozen=True)
class Term:
    """A tree with operators, so that an idiom reads as it does in C. Every term is unsigned."""

    node: Node

    @property
    def bits(self) -> int:
        return self.node.bits

    def make(self, kind: str, detail: str, *others: "Term | int", is_signed: bool = False) -> "Term":
        operands = [other if isinstance(other, Term) else self.number(other) for other in others]
        nodes = (self.node, *(operand.node for operand in operands))
        return Term(Node(kind, self.bits, self.node.lanes, detail, nodes, is_signed))

    def number(self, value: int) -> "Term":
        return Term(Node("constant", self.bits, self.node.lanes, (value % (1 << self.bits),) * self.node.lanes))

    def to(self, bits: int, is_signed: bool = False) -> "Term":
        return Term(Node("convert", bits, self.node.lanes, None, (self.node,), is_signed))

    def wide(self, is_signed: bool = False) -> "Term":
        """Return the term as an `int`, as C promotes it, or else as a `long`."""
        return self.to(32 if self.bits < 32 else 64, is_signed)

    def sign(self) -> "Term":
        """Return all ones if the top bit is set, and otherwise 0."""
        return self.make("shift", ">>", self.bits - 1, is_signed=True)

    def test(self, symbol: str, other: "Term | int", is_signed: bool = False) -> "Term":
        """Return 1 or 0, in vectors too."""
        return self.make("select", symbol, other, 1, 0, is_signed=is_signed)

    def __add__(self, other: "Term | int") -> "Term":
        return self.make("binary", "+", other)

    def __sub__(self, other: "Term | int") -> "Term":
        return self.make("binary", "-", other)

    def __mul__(self, other: "Term | int") -> "Term":
        return self.make("binary", "*", other)

    def __and__(self, other: "Term | int") -> "Term":
        return self.make("binary", "&", other)

    def __or__(self, other: "Term | int") -> "Term":
        return self.make("binary", "|", other)

    def __xor__(self, other: "Term | int") -> "Term":
        return self.make("binary", "^", other)

    def __lshift__(self, other: "Term | int") -> "Term":
        return self.make("shift", "<<", other)

    def __rshift__(self, other: "Term | int") -> "Term":
        return self.make("shift", ">>", other)

    def __neg__(self) -> "Term":
        return self.number(0) - self


def saturating(rng: Random, x: Term, y: Term) -> Term:
    most, top = (1 << x.bits) - 1, 1 << x.bits - 1
    signed_sum = rng.choice([x.wide(True) + y.wide(True), x.wide(True) - y.wide(True)])
    return rng.choice([
        (x + y).make("select", "<", rng.choice([x, y]), -1, x + y),
        (x + y) | -(x + y).test("<", x),
        x.make("select", ">", y ^ -1, -1, x + y),
        x.make("call", "min", y ^ -1) + y,
        x.make("select", ">", y, x - y, 0),
        x.make("select", "<", y, x - y, 0),
        x.make("call", "max", y) - y,
        x - x.make("call", "min", y),
        x - x.test("!=", 0),
        x + x.test("!=", -1),
        (x.wide() + y.wide()).make("call", "min", most).to(x.bits),
        (x.wide() - y.wide()).make("call", "max", 0, is_signed=True).to(x.bits),
        signed_sum.make("call", "max", -top, is_signed=True).make("call", "min", top - 1, is_signed=True).to(x.bits),
        x.make("call", rng.choice(["add_sat", "sub_sat"]), y, is_signed=rng.random() < 0.5),
    ])


def overflow(rng: Random, x: Term, y: Term) -> Term:
    most, top = (1 << x.bits) - 1, 1 << x.bits - 1
    exact, wrapped = rng.choice([(x.wide(True) + y.wide(True), x + y), (x.wide(True) - y.wide(True), x - y)])
    wraps, result = rng.choice([
        ((exact.test("<", -top, True) | exact.test(">", top - 1, True)).to(x.bits), wrapped),
        (exact.test("!=", wrapped.wide(True)).to(x.bits), wrapped),
        ((exact + top).test(">", most).to(x.bits), wrapped),
        ((x.wide() * y.wide() >> x.bits).test("!=", 0).to(x.bits), x * y),
        ((x + y).test("<", x), x + y),
        ((x - y).test(">", x), x - y),
        ((((x + y) ^ x) & ((x + y) ^ y)) >> x.bits - 1, x + y),
        ((x.wide() + y.wide()).test(">", most).to(x.bits), x + y),
        ((x.wide() * y.wide()).test(">", most).to(x.bits), x * y),
        ((x.wide(True) * y.wide(True)).test("!=", (x * y).wide(True)).to(x.bits), x * y),
        (x.make("call", "mul_hi", y).test("!=", 0), x * y),
    ])
    return rng.choice([wraps, result + wraps, wraps.make("select", "!=", 0, edge(rng, x.bits), result)])


def order(rng: Random, x: Term, y: Term) -> Term:
    is_signed = rng.random() < 0.5
    above, below = x.test(">", y, is_signed), x.test("<", y, is_signed)
    return rng.choice([
        above - below,
        x.make("select", "<", y, -1, x.test("!=", y), is_signed=is_signed),
        x.make("select", ">", y, 1, -below, is_signed=is_signed),
        x.make("select", "==", y, 0, x.make("select", "<", y, -1, 1, is_signed=is_signed)),
        x.sign() | x.test("!=", 0),
        x.make("select", rng.choice(["<", ">"]), y, x, y, is_signed=is_signed),
        y ^ ((x ^ y) & -below),
        x.make("call", "max", -1, is_signed=True).make("call", "min", 1, is_signed=True),
    ])


def magnitude(rng: Random, x: Term, y: Term) -> Term:
    is_signed = rng.random() < 0.5
    top = 1 << rng.randrange(x.bits)
    return rng.choice([
        x.make("select", rng.choice(["<", ">"]), 0, -x, x, is_signed=True),
        (x ^ x.sign()) - x.sign(),
        (x + x.sign()) ^ x.sign(),
        x.make("select", ">", y, x - y, y - x, is_signed=is_signed),
        x.make("call", "max", y, is_signed=is_signed) - x.make("call", "min", y, is_signed=is_signed),
        ((x.wide(is_signed) + y.wide(is_signed) + rng.randrange(2)) >> 1).to(x.bits),
        (x & y) + ((x ^ y) >> 1),
        (x | y) - ((x ^ y) >> 1),
        ((x & 2 * top - 1) ^ top) - top,
    ])


def swapped(x: Term, least: int) -> Term:
    """Return `x` with its groups of `least` bits in reverse order."""
    width = x.bits // 2
    # Each step names its operand twice, so the text doubles with each.
    while width >= least:
        mask = sum(1 << at for at in range(x.bits) if at // width % 2 == 0)
        x, width = ((x >> width) & mask) | ((x & mask) << width), width // 2
    return x


def bit_moves(rng: Random, x: Term, y: Term) -> Term:
    by, amount = rng.randrange(1, x.bits), y & x.bits - 1
    return rng.choice([
        (x << by) | (rng.choice([x, y]) >> x.bits - by),
        (x << amount) | (x >> -y),
        (x >> amount) | (x << -y),
        amount.make("select", "==", 0, x, (x << amount) | (y >> -amount)),
        swapped(x, 8),
        swapped(x, max(1, x.bits // 16)),
        (x >> amount) & (1 << by) - 1,
        x & ((x.number(1) << amount) - 1),
        (x << by).make("shift", ">>", rng.randrange(by, x.bits), is_signed=True),
        x ^ ((x ^ y) & edge(rng, x.bits)),
    ])


def bit_counts(rng: Random, x: Term, y: Term) -> Term:
    return rng.choice([
        (x & (x - 1)).test("==", 0),
        (x & (x - 1)).test("==", 0) & x.test("!=", 0),
        (x ^ (x - 1)).test(">", x - 1),
        ((x & -x) - 1).make("count", "popcount"),
        (x | -x).make("count", "popcount"),
        x.number(x.bits - 1) - (x & -x).make("count", "clz"),
        x.make("select", "==", 0, x.bits, x.make("count", "clz")),
        x.number(1) << (x.number(x.bits) - (x - 1).make("count", "clz")),
        (x ^ y).make("count", "popcount") & 1,
    ])


IDIOMS: list[Callable[[Random, Term, Term], Term]] = [saturating, overflow, order, magnitude, bit_moves, bit_counts]


def expression(rng: Random, bits: int, lanes: int) -> Node:
    x, y = (Term(generate(rng, bits, lanes, rng.choice([0, 1, 1, 2]))) for _ in range(2))
    if rng.random() < 0.4:
        y = x.number(edge(rng, bits))
    result = rng.choice(IDIOMS)(rng, x, y)
    other = Term(generate(rng, bits, lanes, 0))
    used = [result * edge(rng, bits), result + other, result.test("<", other), result.to(rng.choice(list(NAMES)), True)]
    return rng.choice([result, rng.choice(used)]).node


def kernel_of(seed: int) -> Kernel:
    rng = Random(seed)
    lanes, converts = rng.choice([1, 1, 1, 2, 4]), rng.random() < 0.5
    trees = [expression(rng, rng.choice(list(NAMES)), lanes) for _ in range(PER_KERNEL)]
    return Kernel(trees, converts, divides=has_doubles(seed))


def program(seed: int) -> Program:
    return kernel_of(seed).program()
