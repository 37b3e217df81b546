"""Expressions. Each is defined for all values of its operands, and none has a side effect.

Floating-point operations are single, or exact on small whole numbers, so that fusing them changes nothing.
"""

from .parts import part
from .scope import INTEGERS, VARIABLES, Scope, Who

RELATIONS = ("<", "<", "<=", ">", ">=", "==", "!=")


def bits_of(kind: str) -> int:
    return int(kind[1:])


def wrapping(kind: str) -> str:
    """The type in which arithmetic on `kind` cannot overflow."""
    return "u64" if bits_of(kind) == 64 else "u32"


def constant(scope: Scope, kind: str) -> str:
    k, top = scope.kernel, 1 << bits_of(kind)
    edge = k.pick(
        top - 1,
        top // 2,
        top // 2 - 1,
        top - k.number(2, 9),
        1 << k.number(0, bits_of(kind) - 1),
    )
    return f"{edge:#x}" if k.chance(0.3) else str(k.number(0, 40))


def regular(scope: Scope) -> str:
    """An int that is linear in an id, at least within most vectors."""
    k = scope.kernel
    base = k.pick("g", "g", "l", "x", "col", "row * 16 + col")
    step = k.pick(1, 1, 1, 1, 2, 3, 4, 7, -1, -2, "stride")
    shift = k.pick(k.number(-9, 9), k.number(-9, 9), 1024 - k.number(0, 70), "int(few)")
    counter = k.pick("", *(f" + int({name})" for name, _ in scope.counters))
    return f"(int({base}) * {step} + {shift}{counter})"


def leaf(scope: Scope, kind: str, who: Who) -> str:
    k = scope.kernel
    leaves = ["few", "extreme", constant(scope, kind), constant(scope, kind)]
    leaves += [name for name, agreed in scope.counters if agreed >= who] * 2
    if k.form != "range":
        leaves += ["group", "common"]
    if k.has_sub_groups and who <= Who.SUB_GROUP:
        leaves.append("sg.get_group_linear_id()")
    if who == Who.ITEM:
        leaves += [
            *VARIABLES * 3,
            "g",
            "l",
            k.pick("row", "col"),
            regular(scope),
            "source[g]",
        ]
    return k.pick(*leaves)


def division(scope: Scope, kind: str, p: str, q: str) -> str:
    k = scope.kernel
    return k.pick(
        f"{p} {k.pick('/', '%')} {k.pick(3, 4, 5, 7, 10, 16, 100, 'stride')}",
        f"{p} {k.pick('/', '%')} {kind}(few)",
        f"{k.pick('quotient', 'modulo')}({p}, {k.pick(q, value(scope, kind, Who.GROUP, 0))})",
    )


def builtin(scope: Scope, kind: str, p: str, q: str) -> str:
    k = scope.kernel
    product = f"(__uint128_t({p}) * __uint128_t({q}) + extreme)"
    return k.pick(
        f"sycl::{k.pick('min', 'max', 'add_sat', 'sub_sat', 'hadd', 'rhadd', 'mul_hi', 'rotate')}({p}, {q})",
        f"sycl::{k.pick('popcount', 'clz', 'ctz')}({p})",
        f"__builtin_bswap{bits_of(wrapping(kind))}({p})",
        f"{product} >> {k.number(1, 100)}",
        k.pick(
            f"{product} {k.pick('/', '%')} (__uint128_t({p}) << {k.number(0, 63)} | 1)",
            f"sycl::bit_cast<u64>(double(__int128({product})))",
            f"__int128(float({p}) * 0x1p{k.number(0, 60)}f) >> {k.number(0, 64)}",
        ),
    )


def floating(scope: Scope, p: str, q: str) -> str:
    k = scope.kernel
    real, image = k.pick(("float", "u32"), ("float", "u32"), ("double", "u64"))
    rounded = k.pick(
        f"{real}({p})",
        f"{real}({p}) / {real}({q} | 1)",
        f"{real}({p}) * {real}({q} >> 2)",
    )
    return k.pick(
        f"sycl::bit_cast<{image}>({rounded})",
        f"i64({real}({p} & 255) * 3 - {real}({q} & 63))",
        f"i64(sycl::{k.pick('floor', 'ceil', 'rint', 'trunc', 'round', 'fabs')}({real}(i16({p})) / 8))",
        f"sycl::bit_cast<float>(u32({p})) {k.pick(*RELATIONS)} sycl::bit_cast<float>(u32({q}))",
        f"sycl::bit_cast<u16>(sycl::half(float(i16({p}))))",
    )


def operation(scope: Scope, kind: str, who: Who, depth: int) -> str:
    k, wide = scope.kernel, wrapping(kind)
    p, q = value(scope, kind, who, depth - 1), value(scope, kind, who, depth - 1)
    amount = k.pick(str(k.number(1, bits_of(kind) - 1)), f"({q} & {bits_of(kind) - 1})")
    choices = [f"{wide}({p}) {sign} {wide}({q})" for sign in ("+", "-", "*")]
    choices += [
        f"{p} {k.pick('^', '&', '|')} {q}",
        k.pick(f"{p} >> {amount}", f"{wide}({p}) << {amount}"),
    ]
    # The compiler may assume that these do not overflow, and they do not.
    choices.append(
        k.pick(
            f"i16({p}) * i8({q}) - {k.number(0, 99)}",
            f"i64(i32({p})) * stride + i32({q})",
        )
    )
    choices.append(f"input[u32({p}) % 1024]")
    choices.append(
        f"{p} {k.pick(*RELATIONS)} {q} ? {value(scope, kind, who, 0)} : {value(scope, kind, who, 0)}"
    )
    choices.append(value(scope, k.pick(*INTEGERS), who, depth - 1))
    choices += [division(scope, kind, p, q)] * 3 * k.uses("division", 0.35)
    choices += [builtin(scope, kind, p, q)] * 3 * k.uses("builtins", 0.2)
    choices += [floating(scope, p, q)] * 3 * k.uses("floating point", 0.2)
    return k.pick(*choices)


def value(scope: Scope, kind: str = "u32", who: Who = Who.ITEM, depth: int = 2) -> str:
    """An expression of type `kind` on which `who` agree."""
    if depth == 0 or scope.kernel.chance(0.35):
        return f"{kind}({leaf(scope, kind, who)})"
    return part(
        f"{kind}({operation(scope, kind, who, depth)})",
        f"{kind}({leaf(scope, kind, who)})",
    )


def below(scope: Scope, limit: int | str, who: Who = Who.ITEM) -> str:
    return f"({value(scope, 'u32', who, 1)} % {limit})"


def condition(scope: Scope, who: Who = Who.ITEM) -> str:
    k = scope.kernel
    relation = k.pick(*RELATIONS)
    if who == Who.ITEM and k.chance(0.4):
        kind = k.pick("i32", "u32", "i64", "u64")
        bound = k.pick(0, 1, k.number(0, 40), k.number(0, 200), 32, "few")
        test = f"{kind}({k.pick('g', 'l', 'x', 'row', regular(scope))}) {relation} {kind}({bound})"
    elif k.chance(0.3):
        kind = k.pick(*k.types)
        test = f"{value(scope, kind, who, 1)} {relation} {value(scope, kind, who, 0)}"
    else:
        test = f"{below(scope, k.number(2, 5), who)} {relation} 1"
    if k.chance(0.2):
        return f"({test}{part(k.pick(' && ', ' || ') + condition(scope, who))})"
    return test


def mix(scope: Scope, expression: str) -> str:
    """A statement that makes the kernel's result depend on an expression."""
    k = scope.kernel
    target, kind = k.pick(*zip(VARIABLES, k.types))
    wide = wrapping(kind)
    return k.pick(
        f"{target} = {wide}({target}) * 3 + {wide}({expression});",
        f"{target} ^= {expression};",
    )
