#!/usr/bin/env python3
"""Checks the layers of every source folder. docs/internals/architecture.md describes them.

No folders may include each other in a cycle, no include may cross a wall, the code that is common to all GPUs
may name no vendor, and every header needs #pragma once.
"""

import argparse
import graphlib
import itertools
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
SOURCE_FOLDERS = ["apps", "bench", "examples", "include", "src", "test", "tools"]

# A file whose path matches the first pattern may include nothing that matches the second. There, \1 is the
# first pattern's group.
WALLS = [
    (r"include/", r"llvm|clang|boost|src/"),
    (r"include/falx/abi/", r"include/(?!falx/abi/)"),
    (r"include/falx/primitives/", r"include/(?!falx/(abi|primitives)/)"),
    (r"include/falx/device/", r"include/(?!falx/(abi|primitives|device)/)"),
    (r"include/falx/api/", r"include/(falx/ext|sycl)/"),
    (r"src/compiler/", r"include/(?!falx/abi/)|src/runtime/"),
    (r"src/compiler/(?!targets/)", r"src/compiler/targets/"),
    (r"src/compiler/targets/(\w+)/", r"src/compiler/(targets/(?!\1/)|gpu/(?!interface/)|cpu/)"),
    (r"src/compiler/(extract|check|cpu|gpu)/", r"src/compiler/(?!\1/)(extract|check|cpu|gpu)/"),
    (r"src/runtime/|tools/(?!migrate/)", r"llvm|clang|src/compiler/"),
    (r"src/runtime/(core|api)/", r"src/runtime/backends/"),
    (r"src/runtime/backends/(\w+)/", r"src/runtime/backends/(?!\1/|\w+_common/)"),
    (r"apps/|bench/|examples/", r"include/falx/(abi|primitives)/"),
]

COMMON_TO_ALL_GPUS = r"src/compiler/gpu/|src/runtime/(core|backends/gpu_common)/"
VENDOR = re.compile(r"cuda|nvidia|nvptx|nvvm|nvcc|nvtx|ptxas|amdgpu|rocm", re.IGNORECASE)
INCLUDE = re.compile(r'^ *# *include *[<"]([^>"]+)[>"]')


class Include(NamedTuple):
    file: Path
    line: int
    target: str  # From the root if it is Falx's, and otherwise as written.
    is_own: bool


def includes_of(file: Path, lines: list[str]) -> Iterator[Include]:
    for number, line in enumerate(lines, 1):
        if found := INCLUDE.match(line):
            places = (ROOT / folder / found[1] for folder in [*file.parents, Path("include")])
            own = next((place.resolve().relative_to(ROOT) for place in places if place.is_file()), None)
            yield Include(file, number, str(own or found[1]), own is not None)


def crossed_walls(include: Include) -> Iterator[str]:
    for inside, outside in WALLS:
        found = re.match(inside, str(include.file))
        if found and re.match(outside.replace(r"\1", "".join(found.groups(""))), include.target):
            yield f"{include.file}:{include.line}: may not include {include.target}"


def cycles(includes: list[Include]) -> Iterator[str]:
    reasons = {(each.file.parent, Path(each.target).parent): each for each in includes if each.is_own}
    while True:
        folders: graphlib.TopologicalSorter[Path] = graphlib.TopologicalSorter()
        for user, used in reasons:
            if user != used:
                folders.add(user, used)
        try:
            folders.prepare()
            return
        except graphlib.CycleError as error:
            cycle = error.args[1]
            steps = [reasons.pop((user, used)) for used, user in itertools.pairwise(cycle)]
            yield "a cycle of folders:" + "".join(f"\n  {step.file}:{step.line}: {step.target}" for step in steps)


def problems() -> Iterator[str]:
    includes: list[Include] = []
    for path in sorted(path for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*")):
        if path.suffix not in (".cpp", ".hpp", ".cu", ".cuh"):
            continue
        file, lines = path.relative_to(ROOT), path.read_text(errors="replace").splitlines()
        includes += includes_of(file, lines)
        if file.suffix == ".hpp" and "#pragma once" not in lines:
            yield f"{file}: lacks #pragma once"
        if re.match(COMMON_TO_ALL_GPUS, str(file)):
            yield from (f"{file}:{n}: names a vendor" for n, line in enumerate(lines, 1) if VENDOR.search(line))
    for include in includes:
        yield from crossed_walls(include)
    yield from cycles(includes)


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    sys.exit("\n".join(problems()) or None)
