#!/usr/bin/env python3
"""Compiles random kernels, and compares what their vectorised and portable entries compute.

Each kernel depends only on its seed and the size, and is free of races and undefined behaviour. To look into a failure, run
with `--first SEED --count 1 --keep DIR`.
"""

import argparse
import os
import pathlib
import random
import subprocess
import sys
import tempfile

ITEM, SUB_GROUP, GROUP = range(3)  # Who is known to agree on a value, or on reaching a statement.
WORDS = 4  # Of output for each work-item.


class Kernel:
    def __init__(self, seed, size):
        self.seed = seed
        self.rng = rng = random.Random(seed)
        self.grouped = rng.random() < 0.75
        self.barriers = self.grouped and rng.random() < 0.6
        self.collectives = self.grouped and rng.random() < 0.3
        self.dimensions = rng.choice([1, 1, 2, 2, 3])
        self.counters = []  # The loop counters in scope, with who agrees on each.
        self.names = 0
        self.size = size
        self.budget = rng.randint(size // 2, size)
        self.has_notes = False

    def pick(self, *choices):
        return self.rng.choice(choices)

    def number(self, low, high):
        return self.rng.randint(low, high)

    def name(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def regular(self):
        """An int that is linear in an id, at least within most vectors."""
        base = self.pick("g", "g", "l", "x", "int(y * 16 + x)")
        step = self.pick(1, 1, 1, 1, 2, 3, 4, 7, -1, -2)
        shift = self.pick(self.number(-9, 9), self.number(-9, 9), 1024 - self.number(0, 70), "int(u)")
        counter = self.pick("0", *(f"int({name} & 63)" for name, _ in self.counters))
        return f"({base} * {step} + {shift} + {counter})"

    def value(self, agreed=ITEM, depth=2):
        leaves = ["u", f"{self.number(0, 40)}u"] + [name for name, who in self.counters if who >= agreed]
        if self.grouped:
            leaves.append("group")
        if self.collectives and agreed <= SUB_GROUP:
            leaves.append("sg.get_group_linear_id()")
        if agreed == ITEM:
            leaves += ["a", "b", "c", "a", "b", "unsigned(g)", "unsigned(l)", f"unsigned{self.regular()}"]
        if depth == 0 or self.rng.random() < 0.3:
            return self.rng.choice(leaves)
        p, q = self.value(agreed, depth - 1), self.value(agreed, depth - 1)
        return self.pick(
            f"({p} {self.pick('+', '-', '*', '^', '&', '|')} {q})",
            f"({p} {self.pick('+', '-', '*', '^', '&', '|')} {q})",
            f"({p} {self.pick('>>', '<<', '%', '/', '&')} {self.pick(1, 2, 3, 4, 5, 7, 8, 15, 16, 31)})",
            f"({p} {self.pick('/', '%')} ({q} | 1))",
            f"unsigned(int({p}) {self.pick('/', '%')} int({q} % 37 + 1))",
            f"unsigned(({self.pick('long(int', 'size_t(unsigned')}({p})) * 3 / long(u + 2)) >> {self.pick(0, 9)})",
            f"unsigned(float({p} & 255) * 3.f + double({q} & 63))",
            f"std::{self.pick('min', 'max')}<unsigned>({p}, {q})",
            f"input[{p} % 1024]",
        )

    def condition(self, agreed=ITEM):
        relation = self.pick("<", "<", "<=", ">", ">=", "==", "!=")
        if agreed == ITEM and self.rng.random() < 0.5:
            cast = self.pick("int", "unsigned", "long", "size_t")
            bound = self.pick(0, 1, self.number(0, 40), self.number(0, 200), 32, "u")
            test = f"{cast}({self.pick('g', 'l', 'x', self.regular())}) {relation} {cast}({bound})"
        else:
            test = f"{self.value(agreed, 1)} % {self.number(2, 5)} {relation} 1"
        return f"({test} {self.pick('&&', '||')} {self.condition(agreed)})" if self.rng.random() < 0.2 else test

    def variable(self):
        return self.pick("a", "b", "c")

    def assign(self, agreed, loop):
        target = self.variable()
        return f"{target} = {target} * 3 + {self.value()};"

    def load(self, agreed, loop):
        """The input lies between pages that fault, so a read by an inactive lane is noticed."""
        index, kind = self.name("i"), self.pick("int", "unsigned", "long")
        array, size = self.pick(*[("input", 1024)] * 3, ("bytes", 4096), ("longs", 512))
        if self.rng.random() < 0.25:
            return f"{self.variable()} += {array}[std::clamp({self.regular()}, 0, {size - 1})];"
        more = self.pick(0, 0, 1, 2)
        reads = " + ".join(f"{k + 1}u * unsigned({array}[{index} + {k}])" for k in range(more + 1))
        return (f"if (const {kind} {index} = {self.regular()}; size_t({index}) < {size - more}) "
                f"{self.variable()} += {reads};")

    def store(self, agreed, loop):
        form = self.number(0, 3)
        if form == 0:
            return " ".join(f"out[{WORDS} * g + {k}] = {self.value()};" for k in self.rng.sample(range(WORDS), WORDS))
        if form == 1:
            return f"out[{WORDS} * g + {self.value()} % {WORDS}] += {self.value()};"
        array = self.pick("dense", "dense", "narrow")
        return f"{array}[{self.pick('g', 'unsigned(g)', 'size_t(g)')}] {self.pick('=', '+=')} {self.value()};"

    def private(self, agreed, loop):
        self.has_notes = True
        element = f"notes[{self.value(self.pick(ITEM, GROUP))} % 5]"
        return self.pick(f"{element} += {self.value()};", f"{self.variable()} ^= {element};",
                         f"{self.variable()} += reinterpret_cast<unsigned char *>(notes)[{self.value()} % 20];")

    def atomic(self, agreed, loop):
        slot = self.pick("0", "l % 8", f"{self.value()} % 8")
        return self.pick(
            f"atomic(totals[{slot}]).fetch_add({self.value()});",
            f"atomic(totals[8 + {slot}]).fetch_max({self.value()});",
            "atomic(totals[16]).fetch_xor(atomic(totals[17]).fetch_add(1) * 2654435761u);",
            f"add_by_exchange(totals[18 + {slot}], {self.value()});",
        )

    def leave(self, agreed, loop):
        """`loop` is who must stay together for the sake of the innermost loop's other statements."""
        if loop is not None and self.rng.random() < 0.7:
            return f"if ({self.condition(loop)}) {self.pick('break', 'break', 'continue')};" if agreed >= loop else ""
        needed = SUB_GROUP if self.collectives else ITEM
        return f"if ({self.condition(needed)}) {{ dense[g] += a; return; }}" if agreed >= needed else ""

    def agreement(self, agreed):
        return min(agreed, self.pick(ITEM, ITEM, SUB_GROUP if self.collectives else GROUP, GROUP))

    def branch(self, agreed, loop):
        tested = self.pick(ITEM, ITEM, SUB_GROUP if self.collectives else GROUP, GROUP)
        inner = min(agreed, tested)
        if self.rng.random() < 0.15:
            return (f"switch ({self.value(tested)} % 4) {{ case 0: {self.block(inner, None)} "
                    f"case 1: {self.block(inner, None)} break; case 2: {self.block(inner, None)} }}")
        rest = f" else {self.block(inner, loop)}" if self.rng.random() < 0.4 else ""
        return f"if ({self.condition(tested)}) {self.block(inner, loop)}{rest}"

    def repeat(self, agreed, loop):
        inner, counter = self.agreement(agreed), self.name("k")
        if inner == ITEM and self.rng.random() < 0.4:
            head = f"int {counter} = {self.pick('l', 'g')}; {counter} < int(u) * 20; {counter} += 29"
        else:
            head = f"unsigned {counter} = 0, end = {self.value(inner)} % 5; {counter} < end; ++{counter}"
        self.counters.append((f"unsigned({counter})", inner))
        body = self.block(inner, inner)
        self.counters.pop()
        return f"for ({head}) {body}"

    def tangle(self, agreed, loop):
        """A loop with two entries."""
        first, second, turns = self.name("first"), self.name("second"), self.name("turns")
        return (f"{{ int {turns} = {self.value()} % 4; if ({self.condition()}) goto {second}; "
                f"{first}: {self.assign(ITEM, None)} {second}: {self.assign(ITEM, None)} "
                f"if (--{turns} > 0) goto {first}; }}")

    def exchange(self, agreed, loop):
        if agreed < GROUP or not self.barriers:
            return self.assign(agreed, loop)
        slot = self.pick("l", "l", "0", f"{self.value()} % size")
        write = self.pick(f"shared[l] = {self.value()};", f"if ({self.condition()}) shared[l] += {self.value()};",
                          f"local_atomic(shared[{slot}]).fetch_add({self.value()});")
        index = self.regular()
        read = self.pick(f"{self.variable()} += shared[{self.value()} % size];",
                         f"if (unsigned{index} < size) {self.variable()} += shared[{index}];")
        return f"{write} it.barrier(); {read} it.barrier();"

    def collective(self, agreed, loop):
        if agreed < SUB_GROUP or not self.collectives:
            return self.assign(agreed, loop)
        value, target = self.value(), self.variable()
        distance = self.pick("1", "4", "16", "u % 8")
        function, source = self.pick(("shift_group_left", "lane + "), ("shift_group_right", "lane - "),
                                     ("permute_group_by_xor", "lane ^ "))
        return self.pick(
            f"if (const auto got = sycl::{function}(sg, {self.pick('unsigned', 'size_t')}({value}), {distance}); "
            f"({source}({distance})) < lanes) {target} += got;",
            f"{target} += sycl::select_from_group(sg, {value}, {self.value(self.pick(ITEM, SUB_GROUP))} % lanes);",
            f"{target} += sycl::reduce_over_group(sg, {value}, sycl::{self.pick('plus', 'minimum', 'bit_xor')}<>());",
            f"{target} += sycl::inclusive_scan_over_group(sg, {value}, sycl::plus<>());",
            f"{target} += sycl::{self.pick('any', 'all')}_of_group(sg, {self.condition()});",
        )

    def block(self, agreed, loop, most=2):
        simple = [self.assign, self.load, self.load, self.store, self.private, self.atomic, self.leave]
        simple += [self.exchange] * 3 * self.barriers + [self.collective] * 3 * self.collectives
        compound = [self.branch] * 5 + [self.repeat] * 4 + [self.tangle] * (self.seed % 8 == 0)
        statements = []
        for _ in range(self.number((most + 1) // 2, most)):
            self.budget -= 1
            statements.append(self.rng.choice(simple + compound * (self.budget > 0) * 2)(agreed, loop))
        return "{\n" + "\n".join(statements) + "\n}"

    def source(self):
        row = self.pick(*[8, 16, 32, 64] * 2, 1, 3, 13, 24, 37, 100)
        local = [self.pick(1, 2, 3) for _ in range(self.dimensions - 1)] + [row]
        groups = [self.pick(1, 2) for _ in range(self.dimensions - 1)] + [self.pick(1, 2, 3)]
        hidden = "opaque" if self.rng.random() < 0.4 else "size_t"
        extent = f"sycl::range<{self.dimensions}>"
        whole = f"{extent}({', '.join(str(n * size) for n, size in zip(groups, local))})"
        last = self.dimensions - 1
        if self.grouped:
            launch = f"sycl::nd_range({whole}, {extent}({', '.join(f'{hidden}({n})' for n in local)}))"
            item = f"sycl::nd_item<{self.dimensions}>"
            ids = (f"const int g = it.get_global_linear_id(), l = it.get_local_linear_id(), "
                   f"x = it.get_local_id({last}), y = it.get_local_id(0);\n"
                   "const unsigned group = it.get_group_linear_id(), size = it.get_local_range().size();\n")
        else:
            launch, item = whole, f"sycl::item<{self.dimensions}>"
            ids = f"const int g = it.get_linear_id(), l = g, x = it[{last}], y = it[0];\n"
        if self.collectives:
            ids += ("const auto sg = it.get_sub_group();\n"
                    "const unsigned lane = sg.get_local_linear_id(), lanes = sg.get_local_linear_range();\n")
        if self.barriers:
            ids += "shared[l] = g; it.barrier();\n"
        width = self.pick(4, 8, 16, None, None, None) if self.collectives else None
        attribute = f"[[sycl::reqd_sub_group_size({width})]]" if width else ""
        shared = "sycl::local_accessor<unsigned> shared(900, h);\n" if self.barriers else ""
        return (f"check({self.seed}, [](sycl::handler &h, const arrays &data) {{\n"
                f"UNPACK(data);\n{shared}h.parallel_for({launch}, [=]({item} it) {attribute} {{\n{ids}"
                "unsigned a = g, b = u, c = input[l % 1024], notes[5] = {1, 2, 3, a, c};\n"
                f"{self.block(GROUP, None, most=self.size // 2)}\n"
                f"dense[g] += a + 3 * b + 5 * c{' + notes[u % 5]' * self.has_notes};\n}});\n}});\n")


def compare(seeds, size, compiler, folder):
    """Gives the seeds whose kernels differ, and the compiler's report."""
    source, program = folder / f"kernels_{seeds[0]}.cpp", folder / f"kernels_{seeds[0]}"
    functions = "".join(f"void kernel_{seed}() {{\n{Kernel(seed, size).source()}}}\n" for seed in seeds)
    calls = "".join(f"kernel_{seed}();\n" for seed in seeds)
    source.write_text(f'#include <sycl/sycl.hpp>\n#include "random_kernels.hpp"\n{functions}int main() {{\n{calls}}}\n')
    command = [*compiler, "-O1", "-w", "--falx-targets=cpu", "--falx-report", "-I", pathlib.Path(__file__).parent]
    built = subprocess.run([*command, source, "-o", program], capture_output=True, text=True, check=False)
    if built.returncode != 0 or "invalid code" in built.stderr:
        sys.exit(f"{built.stderr}\nthe kernels from seed {seeds[0]} did not compile")

    def results(isa):
        settings = {**os.environ, "FALX_DEVICE": "cpu", "FALX_CPU_ISA": isa}
        return subprocess.run([program], env=settings, stdout=subprocess.PIPE, text=True, timeout=60,
                              check=False).stdout.splitlines()

    expected = results("x86-64")
    if len(expected) != len(seeds):
        sys.exit(f"the portable entry of seed {seeds[len(expected)]} failed")
    wrong = set()
    for isa in ("x86-64-v3", "x86-64-v4"):
        found = results(isa) + ["crashed"]
        wrong |= {seed for seed, want, got in zip(seeds, expected, found) if want != got}
    return sorted(wrong), built.stderr


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=20, help="how many kernels")
    parser.add_argument("--size", type=int, default=10, help="about how many statements a kernel has")
    parser.add_argument("--batch", type=int, default=50, help="how many kernels go into one program")
    parser.add_argument("--keep", type=pathlib.Path, help="a folder in which to leave the programs")
    parser.add_argument("compiler", nargs=argparse.REMAINDER, help="falx++ and any further flags")
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.first + arguments.count)
    failures = vectorised = 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or pathlib.Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for start in range(0, len(seeds), arguments.batch):
            batch = seeds[start:start + arguments.batch]
            wrong, report = compare(batch, arguments.size, arguments.compiler or ["falx++"], folder)
            vectorised += report.count("cpu: vectorised")
            failures += len(wrong)
            for seed in wrong:
                print(f"seed {seed} differs", flush=True)
    print(f"{len(seeds)} kernels, {vectorised} vectorised, {failures} wrong")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
