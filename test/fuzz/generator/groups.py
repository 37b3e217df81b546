"""Statements in which the items of a work-group or sub-group cooperate."""

from .memory import along_axis, atomic_ref
from .parts import part
from .scope import Local, Scope, Who
from .values import below, condition, mix, regular, value

BARRIER = "sycl::group_barrier(it.get_group());"


def local_memory(scope: Scope) -> str:
    k = scope.kernel
    own = f"mine[{k.pick(str(k.number(0, 3)), below(scope, 4))}]"
    anywhere = f"pool[{k.pick('0', '4 * ((l + 1) % size)', 'size - 1 - l', below(scope, 'pool_words'))}]"
    if scope.local == Local.USE_OWN:
        return k.pick(
            f"{own} {k.pick('=', '+=')} {value(scope)};",
            mix(scope, own),
            mix(scope, f"mine[{own} % 4]"),
        )
    if scope.local == Local.READ_ALL:
        index = regular(scope)
        return k.pick(
            mix(scope, anywhere),
            f"if (u32{index} < pool_words) {mix(scope, f'pool[{index}]')}",
        )
    target = atomic_ref(scope, anywhere, "work_group")
    if scope.local == Local.MAXIMISE:
        return f"{target}.fetch_max({value(scope)});"
    return k.pick(
        f"{target}.fetch_add({value(scope)});",
        f"add_by_exchange({target}, {value(scope)});",
    )


def relay(scope: Scope) -> str:
    """The items pass values through one array of local memory, whose type may change from phase to phase.

    A barrier follows every store. Without one, clang itself may drop a store that brings back an earlier value.
    """
    k = scope.kernel
    kinds = k.pick(("float", "i32"), ("i32", "float"), ("u32", "float"), ("u32", "i32"))
    lines: list[str] = []
    received: list[str] = []

    def place() -> str:
        return k.pick("l", "l", "l", "l", "size - 1 - l", "(l + few) % size")

    for phase in range(k.number(2, 4)):
        kind, name = kinds[phase % 2], k.name("got")
        array = f"reinterpret_cast<{kind} *>(&scratch[{k.pick('0', 'zero') if phase % 2 else 0}])"
        alike = received[phase % 2 :: 2]
        sent = alike[-1] if alike and k.chance(0.7) else value(scope, "u16")
        target = place() if phase > 0 else k.pick("size - 1 - l", "(l + few) % size")
        lines.append(f"new ({array} + ({target})) {kind}({sent}); {BARRIER}")
        lines.append(
            f"const {kind} {name} = {array}[{place()}]; {part(mix(scope, f'i32({name})'))} {BARRIER}"
        )
        received.append(name)
    return "{ " + "\n".join(lines) + " }"


def tiles(scope: Scope) -> str:
    """Stages two tiles in local memory, and reads along a row of one and a column of the other."""
    k = scope.kernel
    turn, step = k.name("t"), k.name("k")

    def staged(tile: str) -> str:
        element = along_axis(scope, f"({turn} * 8 + {k.pick('x', 'y')} % 8)")
        guard = k.pick("row < rows", "col < cols", "row < rows && col < cols")
        return f"{tile}[l] = {k.pick(element, f'{guard} ? {element} : 0')};"

    across, down = (
        f"first_tile[l - x + {step} % width]",
        f"second_tile[l + ({step} % height - y) * width]",
    )
    term = k.pick(f"{across} * {down}", f"std::min({across}, {down})", across, down)
    return (
        f"for (int {turn} = 0; {turn} < {k.pick('1', '2', 'int(few) % 3')}; ++{turn}) {{\n"
        f"{staged('first_tile')} {staged('second_tile')} {BARRIER}\n"
        f"for (int {step} = 0; {step} < {k.pick('std::min(width, 8)', 'height', '4')}; ++{step}) {mix(scope, term)}\n"
        f"{BARRIER} }}"
    )


def algorithm_over(scope: Scope, team: str, size: str, who: Who) -> str:
    k = scope.kernel
    kind = k.pick(*k.types)
    operand = value(scope, kind)
    combiner = k.pick(
        "minimum",
        "maximum",
        "bit_xor",
        "bit_or",
        "bit_and",
        *["plus"] * 3 * (kind in ("u32", "u64")),
    )
    function = k.pick("reduce", "reduce", "inclusive_scan", "exclusive_scan")
    return k.pick(
        *[f"sycl::{function}_over_group({team}, {operand}, sycl::{combiner}<{kind}>())"]
        * 3,
        f"sycl::group_broadcast({team}, {operand}, {below(scope, size, who)})",
        f"sycl::{k.pick('any', 'all', 'none')}_of_group({team}, {condition(scope)})",
        f"sycl::joint_reduce({team}, input, input + {below(scope, 90, who)}, 5u, sycl::plus<u32>())",
    )


def group_algorithm(scope: Scope) -> str:
    return mix(scope, algorithm_over(scope, "it.get_group()", "size", Who.GROUP))


def sub_group_algorithm(scope: Scope) -> str:
    k = scope.kernel
    operand, distance = (
        value(scope, k.pick(*k.types)),
        k.pick("1", "3", str(k.sub_group_size // 2), "few % 4"),
    )
    function, sign = k.pick(
        ("shift_group_left", "+"),
        ("shift_group_right", "-"),
        ("permute_group_by_xor", "^"),
    )
    return k.pick(
        f"if (const auto got = sycl::{function}(sg, {operand}, {distance}); (lane {sign} {distance}) < lanes) "
        + mix(scope, "got"),
        mix(
            scope,
            f"sycl::select_from_group(sg, {operand}, {below(scope, 'lanes', scope.someone())})",
        ),
        *[mix(scope, algorithm_over(scope, "sg", "lanes", Who.SUB_GROUP))] * 2,
    )


def change_common(scope: Scope) -> str:
    """All items of a group hold the same value in `common`."""
    return f"common = common * 5 + {value(scope, 'u32', Who.GROUP)};"
