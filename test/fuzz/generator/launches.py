"""Puts statements into a kernel of one of SYCL's forms, with its sizes, its ids and its launch."""

import math
import re
from dataclasses import dataclass, replace

from .control import entry_guard, statements
from .groups import change_common, local_memory
from .parts import part, plain
from .scope import VARIABLES, Kernel, Local, Scope, Who
from .values import below, condition

ARGUMENTS = (
    "input",
    "matrix",
    "out",
    "twin",
    "dense",
    "source",
    "narrow",
    "records",
    "totals",
    "few",
    "extreme",
    "zero",
)

# A line that starts with "NAME?" or "NAME|NAME?" is kept only if later code uses such a name.
OPTIONAL = re.compile(r"^([\w|]+)\? (.*)$")


@dataclass(frozen=True)
class Generated:
    seed: int
    marked: str  # The source, with the marks of parts.py.
    leaves_barriers: bool

    def source(self) -> str:
        kept: list[str] = []
        for line in reversed(plain(self.marked).splitlines()):
            optional = OPTIONAL.match(line)
            if not optional:
                kept += [line] * bool(line.strip())
            elif any(re.search(rf"\b({optional[1]})\b", later) for later in kept):
                kept.append(optional[2])
        return "\n".join(reversed(kept)) + "\n"


class Shape:
    """The first round has enough work-groups on each axis for several to share a GPU thread, and some over."""

    def __init__(self, k: Kernel) -> None:
        self.kernel = k
        if k.form == "range":
            self.local = [1] * k.dimensions
            limits = {
                1: [(1030, 1400)],
                2: [(17, 40), (65, 140)],
                3: [(2, 3), (9, 20), (33, 70)],
            }[k.dimensions]
            if k.is_regular and k.dimensions > 1:
                limits = [(1, 2), (32, 37), (128, 136)][-k.dimensions :]
        else:
            widths = (
                (8, 16, 32, 32, 32, 64, 16, 1, 3, 6, 13, 24, 37, 100)
                if k.dimensions == 1
                else (4, 8, 8, 8, 16, 16, 32, 6)
            )
            self.local = [k.pick(1, 2), k.pick(1, 2, 3, 4, 4, 4, 8), k.pick(*widths)][
                -k.dimensions :
            ]
            if math.prod(self.local) > 128:
                self.local[-1] //= 4
            limits = {1: [(8, 19)], 2: [(4, 6), (4, 10)], 3: [(1, 2), (2, 5), (4, 9)]}[
                k.dimensions
            ]
        if k.form == "hierarchical":
            limits = [(1, 3)] * k.dimensions
        self.counts = [
            (k.number(low, high), k.number(1, max(2, low // 4)), k.number(1, 3))
            for low, high in limits
        ]
        if k.form == "range" and k.chance(0.5):  # Rows that are aligned.
            self.counts[-1] = (self.counts[-1][0] // 4 * 4, *self.counts[-1][1:])
        self.items = math.prod(self.local) * math.prod(
            max(counts) for counts in self.counts
        )

    def range_of(self, sizes: list[str]) -> str:
        return f"sycl::range<{self.kernel.dimensions}>({', '.join(sizes)})"

    def shortened(self, axis: int, cut: int) -> str:
        """The matrix ends before the first round's launch does. A negative extent would give indices outside it."""
        return f"whole[{axis}] - given.by_round({min(cut, self.counts[axis][0] * self.local[axis])}, 0, 0)"

    def declarations(self) -> str:
        k = self.kernel
        hides = k.chance(0.3)
        local = self.range_of(
            [f"{size} + given.zero" if hides else str(size) for size in self.local]
        )
        lines = [
            f"const auto counts = {self.range_of([f'given.by_round{counts}' for counts in self.counts])};"
        ]
        lines += [
            f"local? const auto local = {local};",
            f"whole? const auto whole = counts * {local};",
        ]
        index = k.pick("int", "int", "i64")
        height = (
            self.shortened(k.dimensions - 2, k.number(0, 2))
            if k.dimensions > 1
            else "1"
        )
        width = self.shortened(k.dimensions - 1, k.pick(0, 0, 4, 4, 1, 3, 5))
        lines += [
            f"rows? const {index} rows = {height};",
            f"cols? const {index} cols = {width};",
        ]
        lines.append("everyone? const int everyone = whole.size();")
        # It is captured, but the launch site may show its value.
        lines.append(
            f"stride? int stride = {k.number(2, 9)}{k.pick('', ' + given.zero')};"
        )
        lines.append(
            "from_host? const update from_host = updates[given.by_round(2, 0, 1)];"
        )
        return "\n".join(
            lines + [f"{name}? const auto {name} = given.{name};" for name in ARGUMENTS]
        )


def ids(k: Kernel, linear: str, local_linear: str, place: str, local_place: str) -> str:
    """`place` and `local_place` are patterns for the id along an axis."""
    last = k.dimensions - 1
    index = k.pick("int", "int", "u32", "std::size_t")
    axis = k.pick("int", "int", "i64")

    def along(pattern: str, number: int) -> str:
        return pattern.format(number) if number >= 0 else "0"

    return "\n".join([
        f"g? const {index} g = {linear};",
        f"l? const {k.pick('int', 'u32')} l = {local_linear};",
        f"x? const int x = {along(local_place, last)};",
        f"y? const int y = {along(local_place, last - 1)};",
        f"col? const {axis} col = {along(place, last)};",
        f"row? const {axis} row = {along(place, last - 1)};",
        f"plane? const {axis} plane = {along(place, last - 2)};",
    ])  # fmt: skip


def item_body(scope: Scope, count: int, first: str = "") -> str:
    k = scope.kernel
    loads = ["dense[g]", "source[g]" if k.is_regular else "input[l % 1024]"]
    starts = [k.pick("g", "few", "extreme", *loads) for _ in VARIABLES]
    lines = [
        f"{name}? {kind} {name} = {start};"
        for name, kind, start in zip(VARIABLES, k.types, starts)
    ]
    lines += [
        "bytes? const auto *bytes = reinterpret_cast<const u8 *>(input);",
        "notes? u32 notes[5] = {1, 2, few, u32(g), 5};",
        "entry? record entry = {1, -2, i16(g), few, -5};",
        "both? overlay both = {extreme};",
        body := f"{first}\n{statements(scope, count)}",
    ]
    results = {
        "notes": "notes[few % 5]",
        "entry": "entry.half + entry.wide / 2",
        "mine": "mine[few % 4]",
    }
    terms = ["u64(a)", "3 * u64(b)", "5 * u64(c)"] + [
        term for name, term in results.items() if name in body
    ]
    total = "0" + "".join(part(f" + ({term})") for term in terms)
    return "\n".join(
        [
            *lines,
            part(f"{{ const u64 total = {total}; dense[g] += total ^ total >> 32; }}"),
        ]
    )


def reduction(k: Kernel) -> tuple[str, str]:
    """What the launch and the kernel's parameters gain."""
    if not k.has_reduction:
        return "", ""
    return (
        f"sycl::reduction(given.reduced, sycl::{k.pick('plus', 'maximum', 'bit_xor')}<u64>()), ",
        ", auto &reducer",
    )


def range_kernel(k: Kernel, size: int) -> str:
    variable, reducer = reduction(k)
    return (
        f"h.parallel_for(counts, {variable}[=](sycl::item<{k.dimensions}> it{reducer}) {{\n"
        f"{ids(k, 'it.get_linear_id()', 'g', 'it[{}]', 'it[{}]')}\n"
        f"{item_body(Scope(k), size, entry_guard(Scope(k)))}\n}});"
    )


def nd_range_kernel(k: Kernel, shape: Shape, size: int) -> str:
    variable, reducer = reduction(k)
    items, last = math.prod(shape.local), k.dimensions - 1
    attribute = (
        f"[[sycl::reqd_sub_group_size({k.sub_group_size})]]"
        if k.sub_group_size != 32
        else ""
    )
    pool = k.pick(
        *["&shared[0]"] * 3,
        f"*sycl::ext::oneapi::group_local_memory_for_overwrite<u32[{4 * items}]>(it.get_group())",
    )
    slot = k.pick(
        "l",
        "size - 1 - l",
        f"(l + {k.pick('group', 'group', 'few')} * {k.number(1, 40)}) % size",
    )
    scope = Scope(k, local=Local.USE_OWN if k.has_local_memory else Local.NOTHING)
    item = f"sycl::nd_item<{k.dimensions}> it"
    fill = (
        "for (u32 i = 0; i < 4; ++i) mine[i] = g * 7 + i;" if k.has_local_memory else ""
    )
    height = f"it.get_local_range({last - 1})" if last > 0 else "1"
    return "\n".join([
        f"shared? sycl::local_accessor<u32> shared({4 * items}, h);",
        f"scratch? sycl::local_accessor<u32> scratch({items}, h);",
        f"first_tile? sycl::local_accessor<u32> first_tile({items}, h), second_tile({items}, h);",
        f"h.parallel_for(sycl::nd_range(whole, local), {variable}[=]({item}{reducer}) {attribute} {{",
        ids(k, "it.get_global_linear_id()", "it.get_local_linear_id()", "it.get_global_id({})", "it.get_local_id({})"),
        "group? const u32 group = it.get_group_linear_id();",
        "common? u32 common = group + few;",
        f"size? const u32 size = {k.pick('it.get_local_range().size()', str(items))};",
        f"width? const int width = {k.pick(f'it.get_local_range({last})', str(shape.local[-1]))};",
        f"height? const int height = {height};",
        "sg? const auto sg = it.get_sub_group();",
        "lane? const u32 lane = sg.get_local_linear_id();",
        "lanes? const u32 lanes = sg.get_local_linear_range();",
        "pool_words? const u32 pool_words = 4 * size;",
        f"slot? const u32 slot = {slot};",
        f"pool|mine? u32 *pool = {pool}, *mine = pool + 4 * slot;",
        item_body(scope, size, f"{entry_guard(scope)}\n{fill}"),
        "});",
    ])  # fmt: skip


def phase(scope: Scope, size: int) -> str:
    """One `parallel_for_work_item`, perhaps in a loop or a branch of the work-group."""
    k = scope.kernel
    inner = replace(scope, together=Who.ITEM, depth=1, local=k.pick(*list(Local)[1:]))
    places = ids(k, "it.get_global().get_linear_id()", "it.get_local().get_linear_id()", "it.get_global_id({})",
                 "it.get_local_id({})")  # fmt: skip
    own = "mine? u32 *mine = pool + 4 * l;" if inner.local == Local.USE_OWN else ""
    carried = (
        part("kept(it) += g; a ^= kept(it);") if k.uses("private memory", 0.4) else ""
    )
    body = item_body(inner, size, f"{carried}\n{part(local_memory(inner))}")
    items = f"team.parallel_for_work_item([&](sycl::h_item<{k.dimensions}> it) {{\n{places}\n{own}\n{body}\n}});"
    head = k.pick(
        "",
        "",
        f"if ({condition(scope, Who.GROUP)})",
        "for (u32 turn = 0; turn < few % 3; ++turn)",
    )
    alone = k.pick(change_common(scope), f"common += pool[{below(scope, 'pool_words', Who.GROUP)}];",
                   f"pool[{below(scope, 'pool_words', Who.GROUP)}] = common;")  # fmt: skip
    return part(f"{part(head)} {{\n{items}\n{part(alone)}\n}}")


def hierarchical_kernel(k: Kernel, shape: Shape, size: int) -> str:
    """Its table may be too large for a GPU's local memory."""
    items = math.prod(shape.local)
    words = 4 * items + k.pick(0, 0, 7, 1 << k.number(8, 14))
    phases = k.number(1, 3)
    each_item = f"team.parallel_for_work_item([&](sycl::h_item<{k.dimensions}> it) {{ kept(it) = few; }});"
    return "\n".join([
        f"h.parallel_for_work_group(counts, local, [=](sycl::group<{k.dimensions}> team) {{",
        f"const u32 group = team.get_group_linear_id(), size = {items}, pool_words = {words};",
        f"u32 common = group + few, pool[{words}];",
        "for (u32 i = 0; i < pool_words; ++i) pool[i] = i + group;",
        f"kept? sycl::private_memory<u32, {k.dimensions}> kept(team); {each_item}",
        *(phase(Scope(k), max(1, size // phases - 1)) for _ in range(phases)),
        part("for (u32 i = 0; i < pool_words; ++i) common = common * 3 + pool[i];"),
        "atomic<sycl::memory_order::relaxed, sycl::memory_scope::device>(totals->sums[group % 8]) += common;",
        "});",
    ])  # fmt: skip


def generate(seed: int, size: int) -> Generated:
    """A kernel with at most `size` statements at its top level. It depends on nothing else."""
    k = Kernel(seed)
    shape, size = (
        Shape(k),
        k.number(1, (size + 1) // 2)
        if k.is_regular
        else k.number((size + 1) // 2, size),
    )
    if k.form == "range":
        launch = range_kernel(k, size)
    else:
        launch = (nd_range_kernel if k.form == "nd_range" else hierarchical_kernel)(
            k, shape, size
        )
    marked = (
        f"void kernel_{seed}(sycl::handler &h, const arguments &given) {{\n{shape.declarations()}\n{launch}\n}}\n"
        f"const registration listed_{seed}({seed}, {shape.items}, kernel_{seed});\n"
    )
    return Generated(seed, marked, k.leaves_barriers)
