#!/usr/bin/env python3
"""Compares random kernels on fibers with the same kernels vectorised, and in each variant on the mock GPU.

A kernel depends only on its seed and the size. The off switches and other flags depend on the first seed of its
batch. Each failure is reduced, and saved as a source whose first lines say how to build and run it.
"""

import argparse
import re
import resource
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from generator import parts
from generator.launches import generate
from trial import COMPILER, GPU, HERE, REFERENCE, Bench, Failure, Settings, program_of


def reduced(
    bench: Bench, failure: Failure, settings: Settings
) -> tuple[Failure, Settings]:
    def fails_with(marked: str, tried: Settings) -> bool:
        nonlocal failure, settings
        for found in bench.compare([replace(failure.kernel, marked=marked)], tried):
            if (found.stage, found.symptom) == (failure.stage, failure.symptom):
                failure, settings = found, tried
                return True
        return False

    marked = failure.kernel.marked
    for device in (REFERENCE, GPU) if failure.stage == COMPILER else (failure.stage,):
        if fails_with(marked, settings.narrowed_to(device)):
            break
    fails_with(marked, replace(settings, runtime_switches=()))
    marked = parts.reduce(marked, lambda smaller: fails_with(smaller, settings))
    for name in settings.compiler_switches:
        fails_with(
            marked,
            replace(
                settings,
                compiler_switches=tuple(
                    each for each in settings.compiler_switches if each != name
                ),
            ),
        )
    return failure, settings


def save(failure: Failure, settings: Settings, folder: Path) -> Path:
    seed = failure.kernel.seed
    path = folder / f"kernel_{seed}.cpp"
    lines = [
        f"{failure.stage}: {failure.symptom}",
        *failure.details.splitlines()[:12],
        "",
    ]
    lines.append(
        f"FALX_STRICT=1 falx++ {' '.join(settings.flags())} -w -I {HERE} {HERE / 'harness.cpp'} {path.name}"
    )
    for stage in () if failure.stage == COMPILER else (REFERENCE, failure.stage):
        variables = [
            f"{name}={value}"
            for name, value in settings.environment(stage).items()
            if value
        ]
        lines.append(
            " ".join(
                [*variables, *["on-mock-gpu"] * (stage == GPU), "./a.out", str(seed)]
            )
        )
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(
        "".join(f"// {line[:300]}\n" for line in lines) + program_of([failure.kernel])
    )
    return path


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many kernels")
    parser.add_argument(
        "--size",
        type=int,
        default=4,
        help="the most statements at the top level of a kernel",
    )
    parser.add_argument(
        "--batch", type=int, default=20, help="how many kernels go into one program"
    )
    parser.add_argument(
        "--having",
        default="",
        metavar="REGEX",
        help="skip the kernels whose source has no match",
    )
    parser.add_argument(
        "--build",
        type=Path,
        default=HERE.parent.parent / "build",
        help="Falx's build folder",
    )
    parser.add_argument(
        "--mock", type=Path, help="on-mock-gpu, if not that of the build folder"
    )
    parser.add_argument("--no-gpu", action="store_true", help="test the CPU alone")
    parser.add_argument(
        "--opencl",
        action="store_true",
        help="test the first OpenCL device, and no other",
    )
    parser.add_argument(
        "--no-reduce", action="store_true", help="save failures as they are"
    )
    parser.add_argument(
        "--failures",
        type=Path,
        default=Path("fuzz-failures"),
        help="the folder for failures",
    )
    parser.add_argument("flags", nargs="*", help="more flags for falx++, after --. With -fsanitize=undefined and "
                        "-fno-sanitize-recover=all, or with --falx-check, they test the generator itself")  # fmt: skip
    options = parser.parse_args()
    if options.first < 0 or min(options.count, options.size, options.batch) < 1:
        parser.error(
            "--first must not be negative, and --count, --size and --batch must be positive"
        )
    options.compiler = options.build.resolve() / "bin/falx++"
    mock = options.mock or options.build / "test/drivers/on-mock-gpu"
    options.mock = None if options.no_gpu or options.opencl else mock.resolve()
    for tool in (options.compiler, options.mock):
        if tool and not shutil.which(tool):
            parser.error(
                f"there is no {tool}; build the targets falx_toolchain and mock_cuda, or give --build"
            )
    return options


def main() -> int:
    options = parse_arguments()
    seeds = range(options.first, options.first + options.count)
    tried = failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(
            options.compiler, options.mock, Path(scratch), options.flags, options.opencl
        )
        for start in range(0, len(seeds), options.batch):
            settings = bench.draw_settings(seeds[start])
            kernels = [
                generate(seed, options.size)
                for seed in seeds[start : start + options.batch]
            ]
            kernels = [
                kernel
                for kernel in kernels
                if re.search(options.having, kernel.source(), re.DOTALL)
            ]
            if (
                "--falx-check" in options.flags
            ):  # It holds a kernel to SYCL's rule, which is stricter than Falx's.
                kernels = [kernel for kernel in kernels if not kernel.leaves_barriers]
            failures = bench.compare(kernels, settings) if kernels else []
            tried += len(kernels)
            vectorised = bench.vectorised
            for failure in {
                each.kernel.seed: each for each in reversed(failures)
            }.values():
                smallest = (
                    (failure, settings)
                    if options.no_reduce
                    else reduced(bench, failure, settings)
                )
                print(
                    f"{save(*smallest, options.failures)}: {failure.stage}: {failure.symptom}",
                    flush=True,
                )
                failed += 1
            bench.vectorised = vectorised  # Those of the reductions do not count.
            print(
                f"{tried} kernels tried, up to seed {seeds[start : start + options.batch][-1]}",
                file=sys.stderr,
            )
    spent = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{tried} kernels, {bench.vectorised} vectorised, {failed} failed")
    print(f"compared: {' '.join([*bench.levels, *sorted(bench.variants)])}")
    print(
        f"{(spent.ru_utime + spent.ru_stime) / max(tried, 1):.2f} s of CPU time for each"
    )
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
