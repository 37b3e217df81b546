"""Branches, loops and blocks. Every loop ends within a few turns, and every barrier is reached by all or none."""

from collections.abc import Callable
from dataclasses import replace

from . import groups, memory
from .parts import part
from .scope import Local, Scope, Who
from .values import below, condition, mix, value

Statement = Callable[[Scope], str]

DEEPEST = 3


def branch(scope: Scope) -> str:
    who = scope.someone()
    head, inner = f"if ({condition(scope, who)})", scope.inner(who)
    if scope.kernel.chance(0.6):
        return f"{part(head)} {block(inner)}"
    return f"{head} {block(inner)}{part(f' else {block(inner)}')}"


def bounds_guard(scope: Scope) -> str:
    """The launch is a little larger than `rows` by `cols`."""
    k = scope.kernel
    inside = k.pick(
        "row < rows && col < cols",
        "col < cols",
        "row < rows",
        "row > 0 && col > 0 && col < cols - 1",
    )
    if scope.may_return and k.must_return_together == Who.ITEM and k.chance(0.4):
        return f"if (!({inside})) return;"
    return f"{part(f'if ({inside})')} {block(scope.inner(Who.ITEM))}"


def switch(scope: Scope) -> str:
    k, who = scope.kernel, scope.someone()
    inner = scope.inner(who, loop=None)
    labels = [
        f"case {number}:" for number in k.random.sample(range(8), k.pick(2, 3, 6))
    ] + ["default:"] * k.pick(0, 1)
    k.random.shuffle(labels)
    if len(labels) > 4:
        inner = replace(inner, depth=DEEPEST)
    cases = "\n".join(
        part(f"{label} {block(inner, 1)}{k.pick(' break;', ' break;', '')}")
        for label in labels
    )
    return f"switch ({below(scope, 8, who)}) {{\n{cases}\n}}"


def loop_body(scope: Scope, who: Who, *counters: str) -> Scope:
    who = min(who, scope.together)
    return scope.inner(
        who, loop=who, counters=scope.counters + tuple((name, who) for name in counters)
    )


def counted_loop(scope: Scope) -> str:
    k, who, name = scope.kernel, scope.someone(), scope.kernel.name("k")
    kind = k.pick("i32", "u32", "i64", "u64", "u8")
    heads = [
        f"{kind} {name} = 0, end = {below(scope, 5, who)}; {name} < end; ++{name}",
        f"{kind} {name} = {below(scope, 5, who)}; {name} > 0; --{name}",
        f"{kind} {name} = 0; {name} {k.pick('<', '!=')} {k.number(1, 4)}; ++{name}",
    ]
    if who == Who.ITEM:
        heads.append(
            f"i32 {name} = {k.pick('l', 'g')}; {name} < int(few) * 20; {name} += {k.pick('41', 'stride * 16')}"
        )
    return f"for ({k.pick(*heads)}) {block(loop_body(scope, who, name))}"


def unfinished(scope: Scope, names: list[str], who: Who, depth: int = 2) -> str:
    """A condition that is false once all of the names are zero."""
    k, name = scope.kernel, scope.kernel.pick(*names)
    if depth == 0 or k.chance(0.25):
        return k.pick(f"{name} > {k.number(0, 4)}", f"{name} % 4 != 0", f"input[{name}] > {k.number(0, 1 << 31)}u",
                      f"bytes[{name} * 4] % 4 != 0")  # fmt: skip
    first, second = (
        unfinished(scope, names, who, depth - 1),
        unfinished(scope, names, who, depth - 1),
    )
    rest = k.pick(
        f" || {second}",
        f" || {second}",
        f" && {second}",
        f" && {condition(scope, who)}",
    )
    return f"({first}{part(rest)})"


def shrinking_loop(scope: Scope) -> str:
    k, who = scope.kernel, scope.someone()
    names = [k.name("n") for _ in range(k.number(1, 2))]
    start = f"{k.pick('i32', 'u32')} " + ", ".join(
        f"{name} = {below(scope, 32, who)}" for name in names
    )
    step = " ".join(f"{name} {k.pick('/= 2', '>>= 1', '/= 3')};" for name in names)
    inner, test = loop_body(scope, who, *names), unfinished(scope, names, who)
    # With the step at the end, `continue` would skip it.
    body = (
        f"{step} {block(inner)}"
        if k.chance(0.5)
        else f"{block(replace(inner, loop=None))} {step}"
    )
    loop = k.pick(
        f"while ({test}) {{ {body} }}",
        f"while ({test}) {{ {body} }}",
        f"do {{ {body} }} while ({test});",
    )
    return f"{{ {start};\n{loop}\n{part(mix(scope, names[0]))} }}"


def tangle(scope: Scope) -> str:
    """A loop with two entries, or a jump out of two loops."""
    k = scope.kernel
    first, second, turns = k.name("first"), k.name("second"), k.name("turns")
    one, other = part(memory.assign(scope)), part(memory.assign(scope))
    return k.pick(
        f"{{ int {turns} = {below(scope, 4)}; if ({condition(scope)}) goto {second};\n"
        f"{first}:; {one}\n{second}:; {other}\nif (--{turns} > 0) goto {first}; }}",
        f"{{ for (u32 i = 0; i < few % 4; ++i) {{ for (u32 j = 0; j < i + l % 3; ++j) {{\n"
        f"{one} if ({condition(scope)}) goto {first}; }}\n{other} }} {first}:; }}",
    )


def helper(scope: Scope) -> str:
    """A function that returns from several places, and that the compiler is perhaps asked to keep."""
    k = scope.kernel
    inner = scope.inner(Who.ITEM, loop=None, may_return=False)
    early = part(f"if ({condition(scope)}) return {value(scope)};")
    function = f"[&]() {k.pick('', '', '__attribute__((noinline))')} {{ {early} {block(inner)} return {value(scope)}; }}"
    return f"{{ const u32 returned = {function}(); {mix(scope, 'returned')} }}"


def function_of(scope: Scope, parameters: str, more: str = "") -> str:
    """A lambda that works on the kernel's variables. Its last parameter is a small number, `n`."""
    inner = scope.inner(
        Who.ITEM,
        loop=None,
        may_return=False,
        counters=(*scope.counters, ("n", Who.ITEM)),
    )
    body = block(replace(inner, depth=max(inner.depth, DEEPEST - 1)), 1)
    return f"[&]({parameters}) -> u32 {{ {more} {part(body)} return {value(inner, depth=1)}; }}"


def recursion(scope: Scope) -> str:
    """Up to four levels deep. A call keeps a variable, changes its copy of an array, and may see its caller's."""
    k, name = scope.kernel, scope.kernel.name("recurse")
    call = f"self(self, {k.pick('&held', 'outer', 'n & 1 ? &held : nullptr')}, copy, {k.pick('n - 1', 'n / 2')})"
    again = (
        f"{{ const u32 returned = {call}; {mix(scope, 'returned + held + copy[n]')} }}"
    )
    repeat = k.pick(
        "", "", "if (held & 2)", "for (u32 turn = 0; turn < (held & 3); ++turn)"
    )
    more = (
        f"const u32 held = {value(scope, depth=1)} + (outer ? *outer : 1); copy[n + 1] += held; "
        f"if (n == 0) return held + copy[2]; {repeat} {again} {part(again) * k.pick(0, 1)}"
    )
    function = function_of(
        scope,
        "const auto &self, const u32 *outer, std::array<u32, 5> copy, u32 n",
        more,
    )
    first = f"const u32 returned = {name}({name}, nullptr, {{}}, {below(scope, 4, scope.someone())});"
    return f"{{ const auto {name} = {function};\n{first} {mix(scope, 'returned')} }}"


def virtual_call(scope: Scope) -> str:
    k = scope.kernel
    one, other = k.name("one"), k.name("other")
    made = "".join(
        f"const action_of {name}({function_of(scope, 'u32 n')});\n"
        for name in (one, other)
    )
    chosen = f"either({condition(scope, scope.someone())}, {one}, {other})"
    return f"{{ {made}const u32 returned = {chosen}.run({below(scope, 8)}); {mix(scope, 'returned')} }}"


def pointer_call(scope: Scope) -> str:
    """The pointer comes from a constant table, from a choice, or from the host."""
    k, who = scope.kernel, scope.someone()
    callee = k.pick(
        f"updates[{below(scope, 3, who)}]",
        f"({condition(scope, who)} ? add_to : swap_in)",
        "from_host",
    )
    call = f"{callee}({k.pick('dense + g', 'out + 4 * g', 'notes + 2')}, {value(scope, depth=1)})"
    return f"{{ const u32 returned = {call}; {mix(scope, 'returned')} }}"


def call_tree(scope: Scope) -> str:
    """So many copies of a function that the compiler keeps a call, though only one of them runs."""
    call = f"fan_out<5>({value(scope)}, {function_of(scope, 'u32 n')})"
    return f"{{ const u32 returned = {call}; {mix(scope, 'returned')} }}"


def leave_loop(scope: Scope) -> str:
    assert scope.loop is not None
    return f"if ({condition(scope, scope.loop)}) {scope.kernel.pick('break', 'break', 'continue')};"


def leave_kernel(scope: Scope) -> str:
    last_words = part("dense[g] += a;") if scope.kernel.chance(0.6) else ""
    return f"if ({condition(scope, scope.kernel.must_return_together)}) {{ {last_words} return; }}"


def entry_guard(scope: Scope) -> str:
    """Many kernels start with a test that comes before any store, and the compiler treats it specially."""
    k = scope.kernel
    if k.has_barriers or k.has_sub_groups:
        test = condition(scope, Who.GROUP)
    else:
        bounds = "row >= rows || col >= cols" if k.dimensions > 1 else "col >= cols"
        test = bounds if k.chance(0.8 if k.is_regular else 0.2) else condition(scope)
    return part(f"if ({test}) return;") if k.chance(0.4) else ""


def exchange(scope: Scope) -> str:
    """Between two barriers, the items read or update each other's local memory."""
    k = scope.kernel
    if scope.local == Local.NOTHING:
        return groups.BARRIER
    use = k.pick(
        Local.READ_ALL, Local.READ_ALL, Local.READ_ALL, Local.ADD, Local.MAXIMISE
    )
    inner = scope.inner(Who.GROUP, loop=None, may_return=False, local=use)
    rest = block(inner, 1) if k.chance(0.4) else ""
    before, between = part(groups.local_memory(scope)), part(groups.local_memory(inner))
    return f"{before} {groups.BARRIER}\n{between} {rest}\n{groups.BARRIER}"


REGULAR = {
    memory.load, memory.store, memory.private_array, memory.combine, memory.product, memory.neighbours,
    memory.strided_loop, groups.local_memory, groups.tiles, groups.sub_group_algorithm, exchange, bounds_guard,
}  # fmt: skip


def choices(scope: Scope) -> list[Statement]:
    """Each statement that is valid here, as often as its weight."""
    k = scope.kernel
    nests = scope.depth < DEEPEST and k.chance(0.75**scope.depth)
    all_present = scope.may_synchronise and not k.leaves_barriers
    has_axes = k.is_regular or (k.dimensions > 1 and k.uses("axes", 0.4))
    # The last column is the share of kernels that use the statement at all.
    table: list[tuple[Statement, int, bool, float]] = [
        (memory.assign, 2, True, 1),
        (memory.load, 3, True, 0.6),
        (memory.store, 3, True, 0.7),
        (memory.alias, 3, True, 0.2),
        (memory.gap, 4, True, 0.25),
        (memory.recurrence, 2, True, 0.12),
        (memory.private_array, 4, True, 0.2),
        (memory.pointer, 3, True, 0.12),
        (memory.structure, 5, True, 0.12),
        (memory.union, 3, True, 0.1),
        (memory.pun, 4, True, 0.15),
        (memory.atomic, 4, True, 0.2),
        (memory.check, 8, True, 0.1),
        (memory.combine, 6, k.has_reduction, 1),
        (memory.product, 8, has_axes, 1),
        (memory.neighbours, 5, has_axes, 0.5),
        (memory.strided_loop, 4, k.form != "hierarchical", 0.25),
        (groups.local_memory, 6, scope.local != Local.NOTHING, 1),
        (groups.relay, 6, all_present and scope.local == Local.USE_OWN, 0.3),
        (groups.tiles, 8, all_present and has_axes, 0.8),
        (groups.group_algorithm, 6, all_present, 0.3),
        (
            groups.sub_group_algorithm,
            9,
            k.has_sub_groups and scope.together >= Who.SUB_GROUP,
            1,
        ),
        (
            groups.change_common,
            2,
            k.form == "nd_range" and scope.together == Who.GROUP,
            0.4,
        ),
        (exchange, 8, scope.may_synchronise, 1),
        (leave_loop, 5, scope.loop is not None and scope.together >= scope.loop, 0.6),
        (
            leave_kernel,
            3,
            scope.may_return and scope.together >= k.must_return_together,
            0.4,
        ),
        (branch, 7, nests, 0.8),
        (bounds_guard, 5, nests and has_axes, 0.8),
        (switch, 4, nests, 0.2),
        (counted_loop, 6, nests, 0.6),
        (shrinking_loop, 6, nests, 0.35),
        (tangle, 3, nests, 0.08),
        (helper, 3, nests, 0.1),
        (recursion, 6, nests, 0.12),
        (virtual_call, 6, nests, 0.08),
        (pointer_call, 5, True, 0.08),
        (call_tree, 5, nests and scope.depth == 0, 0.02),
    ]
    if k.is_regular:
        table = [row for row in table if row[0] in REGULAR]
    used = [
        (each, weight)
        for each, weight, valid, share in table
        if valid and k.uses(each.__name__, share)
    ]
    return [each for each, weight in used for _ in range(weight)]


def statements(scope: Scope, count: int) -> str:
    return "\n".join(
        part(scope.kernel.pick(*choices(scope))(scope)) for _ in range(count)
    )


def block(scope: Scope, most: int = 2) -> str:
    return f"{{\n{statements(scope, scope.kernel.number(1, most))}\n}}"
