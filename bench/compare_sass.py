#!/usr/bin/env python3
"""Compares the machine code of a SYCL program's kernels with that of its CUDA twin. It needs no GPU.

For each pair of kernels it prints Falx's figure and nvcc's: instructions in all and in innermost loops,
registers, and bytes of local memory, which holds spills and private arrays. Falx's side is its best variant
with one item for each thread. Kernels are paired by how alike their arithmetic and their accesses are.

It needs falx++, nvcc, ptxas and nvdisasm on the path. In place of a source, give PTX files or a folder of them.
"""

import argparse
import re
import shlex
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

PLAIN_VARIANTS = ["tuned", "fitted", "general"]
TELLING_OPCODES = re.compile(r"[FDH](ADD|MUL|FMA|MNMX|SETP)|MUFU|LD[GS]|ST[GS]|ATOM|RED|BAR|SHFL|VOTE")


@dataclass
class Kernel:
    name: str
    opcodes: list[str]
    in_loops: int
    registers: int
    local_bytes: int

    def distance(self, other: "Kernel") -> float:
        """0 if the two do the same mix of work, and 2 if they share none."""
        own, others = (Counter(filter(TELLING_OPCODES.match, each.opcodes)) for each in (self, other))
        return sum(
            abs(own[opcode] / (own.total() or 1) - others[opcode] / (others.total() or 1))
            for opcode in own | others
        ) + abs(own.total() - others.total()) / (own.total() + others.total() + 1)


def run(*command: str | Path) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{shlex.join(map(str, command))} failed:\n{done.stdout}")
    return done.stdout


def count_in_innermost_loops(listing: str) -> int:
    labels: dict[str, int] = {}
    total = position = last_loop_end = 0
    for line in listing.splitlines():
        if label := re.match(r"(\.L_\w+):", line):
            labels[label[1]] = position
        elif re.match(r"\s+/\*\w+\*/", line):
            position += 1
            start = labels.get(target[1], -1) if (target := re.search(r"BRA.*`\((\.L_\w+)\)", line)) else -1
            if last_loop_end <= start < position - 1:  # A branch to itself only pads the end.
                total, last_loop_end = total + position - start, position
    return total


def kernels_in(ptx: Path, architecture: str, work: Path) -> list[Kernel]:
    report = run("ptxas", "-v", f"-arch={architecture}", ptx, "-o", work / "code")
    code = run("nvdisasm", "-c", work / "code")
    listings = dict(re.findall(r"(?ms)^\.text\.(\S+):(.*?)(?=^\.text\.|\Z)", code))
    entries = re.findall(r"(?s)entry function '(\S+)'.*?(\d+) bytes stack.*?Used (\d+)", report)
    return [
        Kernel(
            name,
            [word for word in re.findall(r"\*/\s+(?:@\S+ )?([A-Z][A-Z0-9]*)", listings[name]) if word != "NOP"],
            count_in_innermost_loops(listings[name]),
            int(registers),
            int(stack),
        )
        for name, stack, registers in entries
    ]


def ptx_files(given: Path, compile_to: list[str], folder: Path) -> list[Path]:
    if given.suffix == ".ptx":
        return [given]
    if not given.is_dir():
        folder.mkdir()
        run(*compile_to, given)
    return sorted((given if given.is_dir() else folder).glob("*.ptx"))


def best_plain_variant(variants: list[Kernel]) -> Kernel:
    return next(kernel for name in PLAIN_VARIANTS for kernel in variants if kernel.name.endswith(f"_{name}"))


def print_pairs(ours: list[Kernel], theirs: list[Kernel]) -> None:
    print("| Kernel | Twin | Instructions | In loops | Registers | Local bytes |\n|---|---|--:|--:|--:|--:|")
    while ours and theirs:
        own, twin = min(((a, b) for a in ours for b in theirs), key=lambda pair: pair[0].distance(pair[1]))
        ours.remove(own)
        theirs.remove(twin)
        figures = ([len(each.opcodes), each.in_loops, each.registers, each.local_bytes] for each in (own, twin))
        print(f"| {own.name} | {twin.name[:40]} |", *(f"{a} : {b} |" for a, b in zip(*figures)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sycl", type=Path)
    parser.add_argument("cuda", type=Path)
    parser.add_argument("flags", nargs="*", help="for both compilers, after --, such as -I and -D")
    parser.add_argument("--arch", default="sm_90")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        work, flags = Path(name), ["-O3", "-std=c++17", *options.flags]
        falx = ["falx++", *flags, f"--falx-targets=cuda:{options.arch}", f"--falx-keep={work}/falx", "-c"]
        nvcc = ["nvcc", *flags, f"-arch={options.arch}", "-ptx", "-o", f"{work}/nvcc/twin.ptx"]
        ours = ptx_files(options.sycl, [*falx, "-o", f"{work}/object"], work / "falx")
        theirs = ptx_files(options.cuda, nvcc, work / "nvcc")
        print_pairs(
            [best_plain_variant(kernels_in(file, options.arch, work)) for file in ours],
            [kernel for file in theirs for kernel in kernels_in(file, options.arch, work)],
        )


if __name__ == "__main__":
    main()
