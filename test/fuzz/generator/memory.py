"""Statements on global and private memory. An item stores only to its own elements, and atomics commute."""

from .parts import part
from .scope import INTEGERS, Local, Scope
from .values import below, bits_of, condition, mix, regular, value

FIELDS = (
    ("tag", "u8"),
    ("small", "i8"),
    ("half", "i16"),
    ("word", "u32"),
    ("wide", "i64"),
)


def assign(scope: Scope) -> str:
    return mix(scope, value(scope, scope.kernel.pick(*scope.kernel.types)))


def load(scope: Scope) -> str:
    """It comes up to both ends of the input."""
    k = scope.kernel
    array, size = k.pick(*[("input", 1024)] * 3, ("bytes", 4096))
    if k.chance(0.25):
        return mix(scope, f"{array}[std::clamp({regular(scope)}, 0, {size - 1})]")
    index, more = k.name("i"), k.pick(0, 0, 1, 2, 3)
    reads = " + ".join(f"{n + 1}u * {array}[{index} + {n}]" for n in range(more + 1))
    declared = f"const {k.pick('i32', 'u32', 'i64')} {index} = {regular(scope)}"
    return f"if ({declared}; u64({index}) < {size - more}) {mix(scope, reads)}"


def own_word(scope: Scope) -> str:
    k = scope.kernel
    return f"{k.pick('out', 'twin')}[4 * g + {k.pick(str(k.number(0, 3)), below(scope, 4))}]"


def store(scope: Scope) -> str:
    k = scope.kernel
    if k.chance(0.3):
        array = k.pick("out", "twin")
        words = k.random.sample(range(4), k.pick(2, 3, 4, 4))
        return "\n".join(
            part(f"{array}[4 * g + {word}] = {value(scope, depth=1)};")
            for word in words
        )
    return f"{k.pick('dense[g]', 'narrow[g]', own_word(scope))} {k.pick('=', '+=', '^=')} {value(scope)};"


def alias(scope: Scope) -> str:
    """In one round the load sees the store."""
    stored, loaded = scope.kernel.pick(
        (own_word(scope), own_word(scope)), ("dense[g]", "source[g]")
    )
    return f"{part(mix(scope, loaded))} {stored} = {value(scope)}; {mix(scope, loaded)}"


def gap(scope: Scope) -> str:
    """A load and a store whose distance only the launch knows. It is zero for some launches."""
    k = scope.kernel
    array, apart = (
        k.pick("out", "twin"),
        k.pick("few % 4", "few % 2", "stride % 4", "zero"),
    )
    stored, loaded = k.random.sample(
        [f"{array}[4 * g]", f"{array}[4 * g + {apart}]"], 2
    )
    return f"{part(mix(scope, 'dense[g]'))} {stored} = {value(scope)}; {mix(scope, loaded)}"


def recurrence(scope: Scope) -> str:
    """A loop that is long enough to be unrolled, and whose trips each need the one before."""
    k = scope.kernel
    state, step = k.name("h"), k.name("k")
    term = k.pick(step, step, f"{step} + {k.number(1, 9)}", f"input[{step}]")
    loop = f"for (u32 {step} = 0; {step} < 3 * few; ++{step}) {state} = ({state} ^ {state} >> 15) * 40503 + {term};"
    return f"{{ u32 {state} = {value(scope)}; {loop} {mix(scope, state)} }}"


def private_array(scope: Scope) -> str:
    k = scope.kernel
    element = f"notes[{below(scope, 5, scope.someone())}]"
    return k.pick(
        f"{element} += {value(scope)};",
        mix(scope, element),
        mix(scope, f"reinterpret_cast<u8 *>(notes)[{below(scope, 20)}]"),
        f"std::memset(notes + 1, {value(scope, 'u8', depth=0)}, {below(scope, 16, scope.someone())});",
        f"std::memmove(notes + {k.number(0, 1)}, {k.pick('notes + 1', 'out + 4 * g')}, 4 * {below(scope, 5)});",
    )


def pointer(scope: Scope) -> str:
    """A pointer whose address space is known only at run time."""
    k = scope.kernel
    places = ["out + 4 * g", "twin + 4 * g", "notes"] + ["mine"] * 2 * (
        scope.local == Local.USE_OWN
    )
    name = k.name("p")
    chosen = f"u32 *{name} = {condition(scope, scope.someone())} ? {k.pick(*places)} : {k.pick(*places)};"
    stored = part(f"{name}[{below(scope, 4)}] += {value(scope)};")
    return f"{{ {chosen} {stored} {mix(scope, f'{name}[{k.number(0, 3)}]')} }}"


def structure(scope: Scope) -> str:
    k = scope.kernel
    field, kind = k.pick(*FIELDS)
    place = k.pick("entry", "records[g]")
    fields = ", ".join(value(scope, each, depth=0) for _, each in FIELDS)
    return k.pick(
        f"{place}.{field} = {value(scope, kind)};",
        mix(scope, f"{place}.{field}"),
        f"{place} = {condition(scope)} ? record{{{fields}}} : {k.pick('entry', 'records[g]')};",
        "std::swap(entry, records[g]);",
    )


def union(scope: Scope) -> str:
    def member() -> str:
        name, count = scope.kernel.pick(("words", 2), ("halves", 4), ("bytes", 8))
        return scope.kernel.pick(
            "both.wide",
            f"both.{name}[{below(scope, count)}]",
            f"both.{name}[{count - 1}]",
        )

    return f"{{ const u64 bits = {value(scope, 'u64')}; {member()} = bits; }} {mix(scope, member())}"


def pun(scope: Scope) -> str:
    """Reads or writes bytes as another type, at any alignment."""
    k = scope.kernel
    kind = k.pick(*INTEGERS)
    array = k.pick(
        "out + 4 * g",
        "twin + 4 * g",
        "notes",
        *["mine"] * (scope.local == Local.USE_OWN),
    )
    room = 17 - bits_of(kind) // 8
    place = f"reinterpret_cast<u8 *>({array}) + {k.pick(str(k.number(0, room - 1)), below(scope, room))}"
    packed = f"read_bytes<packed_record>(bytes + {k.pick('g % 256 * 15', below(scope, 4000))})"
    return k.pick(
        f"write_bytes({place}, {value(scope, kind)});",
        mix(scope, f"read_bytes<{kind}>({place})"),
        mix(scope, f"read_bytes<{kind}>(bytes + u32{regular(scope)} % 4088)"),
        mix(scope, f"{packed}.{k.pick('word', 'half', 'wide')}"),
    )


def atomic_ref(scope: Scope, place: str, reach: str = "") -> str:
    k = scope.kernel
    order = k.pick("relaxed", "relaxed", "relaxed", "acq_rel", "seq_cst")
    reach = reach or k.pick("device", "device", "system")
    return f"atomic<sycl::memory_order::{order}, sycl::memory_scope::{reach}>({place})"


def atomic(scope: Scope) -> str:
    k = scope.kernel
    slot = k.pick("0", "l % 8", below(scope, 8, scope.someone()))

    def total(array: str) -> str:
        return atomic_ref(scope, f"totals->{array}[{slot}]")

    ticket = f"{atomic_ref(scope, 'totals->tickets[0]')}.fetch_add(1)"
    return k.pick(
        f"{total('sums')}.fetch_{k.pick('add', 'sub')}({value(scope)});",
        f"{total('wide_sums')}.fetch_add({value(scope, 'u64')});",
        f"{total('highest')}.fetch_max({value(scope, 'i32')});",
        f"{total('lowest')}.fetch_min({value(scope, 'i64')});",
        f"{total('parities')}.fetch_xor({value(scope)});",
        f"{total('real_sums')}.fetch_add({value(scope, 'i16')});",
        f"{total('tiny_sums')}.fetch_add(sycl::bit_cast<float>({below(scope, 3)}));",
        f"add_by_exchange({total('exchanged')}, {value(scope)});",
        f"count_in_halves({total('half_sums')}, {value(scope)});",
        f"{atomic_ref(scope, 'totals->tickets[1]')}.fetch_xor({ticket} * 2654435761u);",
        f"{{ const u32 old = {atomic_ref(scope, own_word(scope))}.{k.pick('exchange', 'fetch_or', 'fetch_and')}"
        f"({value(scope)}); {mix(scope, 'old')} }}",
    )


def combine(scope: Scope) -> str:
    return f"reducer.combine({value(scope, 'u64')});"


def along_axis(scope: Scope, step: str) -> str:
    """An element of the matrix that depends on one axis, on two or on none. `step` is below 64."""
    k = scope.kernel
    near = f"(row + {k.number(0, 2)}) * cols + col + {k.pick(step, '0', '1')}"
    return "matrix[" + k.pick(
        f"row * few + {step}", f"{step} * cols + col", f"col * stride + {step}", f"{step} * rows + row",
        f"plane * 64 + {step}", near, step, f"row * {k.pick(8, 12, 'stride')} + {step}", f"4 * col + {step}",
    ) + "]"  # fmt: skip


def product(scope: Scope) -> str:
    """The inner loop of a matrix product, a convolution or a table of distances."""
    k = scope.kernel
    step = k.name("k")
    first, second = along_axis(scope, step), along_axis(scope, step)
    term = k.pick(f"{first} * {second}", f"std::min({first}, {second})", f"{first} - {second}",
                  f"i32(float({first} & 255) * float({second} & 255) + 1)")  # fmt: skip
    limit = k.pick("int(few)", "int(few)", "stride", str(k.number(1, 9)), "8", f"int(row % {k.number(2, 6)})",
                   "int(7 * few)")  # fmt: skip
    body = k.pick(mix(scope, term), mix(scope, term), f"dense[g] += {term};")
    return f"for (int {step} = 0; {step} < {limit}; ++{step}) {body}"


def neighbours(scope: Scope) -> str:
    """A stencil, whose items at the edges take a constant or their own element."""
    k = scope.kernel
    terms = []
    for weight in range(1, k.pick(2, 3, 5, 9, 13) + 1):
        down, right = k.number(-1, 2) * (k.dimensions > 1), k.number(-2, 2)
        inside = (
            f"col + {right} >= 0 && col + {right} < cols"
            + f" && row + {down} >= 0 && row + {down} < rows" * (down != 0)
        )
        index = f"(row + {down}) * cols + col + {right}"
        edge = k.pick("0", "matrix[row * cols + col]")
        element = (
            f"({inside} ? matrix[{index}] : {edge})"
            if k.uses("edges", 0.6)
            else f"matrix[{index} + cols + 4]"
        )
        terms.append(part(f" + {weight} * {element}"))
    return mix(scope, "0u" + "".join(terms))


def strided_loop(scope: Scope) -> str:
    """The items of the launch, or of a work-group, share an array of any length."""
    k = scope.kernel
    index, kind = k.name("i"), k.pick("int", "u32", "std::size_t")
    first, step = k.pick(
        ("g", "everyone"), ("l", "size") if k.form == "nd_range" else ("g", "everyone")
    )
    end = k.pick(
        f"{step} - few",
        f"{step} + few",
        f"{step} * few / 2",
        f"{step} * {k.number(1, 5)}",
    )
    term = k.pick(
        f"matrix[{index}]",
        f"matrix[{index}] * matrix[{index} + 1]",
        f"input[{index} % 1024]",
    )
    body = k.pick(mix(scope, term), mix(scope, term), f"dense[g] += {term};")
    return f"for ({kind} {index} = {first}; {index} < {kind}(std::max(0, int({end}))); {index} += {step}) {body}"


def check(scope: Scope) -> str:
    """A way to stop the kernel that is never taken, though the compiler cannot tell."""
    k = scope.kernel
    never = f"zero > {below(scope, 8, scope.someone())}"
    return k.pick(
        f"if ({never}) {k.pick('__builtin_trap', '__builtin_trap', '__builtin_unreachable')}();",
        f"assert(!({never}));",
        mix(
            scope, f"std::array<u32, 3>{{7, few, u32(a)}}.at({below(scope, 3)} + zero)"
        ),
    )
