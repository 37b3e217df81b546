"""Builds kernels into one program, runs it in each way that Falx can, and compares the results with the fibers'."""

import os
import random
import re
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from generator.launches import Generated

HERE = Path(__file__).resolve().parent
COMPILER, REFERENCE, GPU, OPENCL = "compiler", "x86-64", "gpu", "opencl"
CANNOT_RUN = (
    77,
    126,
    127,
)  # The statuses of a skipped run and of a missing program or library.
OPENCL_VARIANTS = [
    "",
    "",
    "general",
    "fitted",
    "coarse",
    "deep",
    "wide",
    "tiled",
    "paired",
]
VECTOR_LEVELS = {"x86-64-v3": "avx2", "x86-64-v4": "avx512f"}


@dataclass(frozen=True)
class Settings:
    level: str
    gpu_target: str  # Empty if there is to be no GPU code.
    gpu_architecture: int
    compiler_switches: tuple[str, ...]
    runtime_switches: tuple[str, ...]
    more_flags: tuple[str, ...]
    opencl_variant: str = ""  # Building every variant would take a driver too long, so a program forces one.

    def flags(self) -> list[str]:
        targets = ",".join(filter(None, ["cpu", self.gpu_target]))
        switches = (
            [f"--falx-disable={','.join(self.compiler_switches)}"]
            if self.compiler_switches
            else []
        )
        return [self.level, f"--falx-targets={targets}", "--falx-narrow-sub-groups", *switches, *self.more_flags]

    def environment(self, stage: str) -> dict[str, str]:
        switches = {
            "FALX_DISABLE": ""
            if stage == REFERENCE
            else ",".join(self.runtime_switches)
        }
        if stage == GPU:
            return {**switches, "MOCK_CUDA_ARCHITECTURE": str(self.gpu_architecture)}
        if stage == OPENCL:
            variant = (
                {"FALX_OPENCL_VARIANT": self.opencl_variant}
                if self.opencl_variant
                else {}
            )
            return {**switches, "FALX_DEVICE": "opencl", **variant}
        return {**switches, "FALX_DEVICE": "cpu", "FALX_CPU_ISA": stage}

    def narrowed_to(self, stage: str) -> "Settings":
        """Without the device that is not in question, which halves the time of a build."""
        if stage in (GPU, OPENCL):
            return replace(
                self, compiler_switches=(*self.compiler_switches, "vectorisation")
            )
        return replace(self, gpu_target="")


@dataclass(frozen=True)
class Failure:
    kernel: Generated
    stage: str  # COMPILER, GPU, OPENCL, or a level of x86-64.
    symptom: str  # What a smaller kernel must show to count as the same failure.
    details: str


def program_of(kernels: list[Generated]) -> str:
    # The leading headers are those that falx++ precompiles.
    headers = "".join(
        f"#include <{name}>\n"
        for name in ("sycl/sycl.hpp", "array", "cassert", "cstring")
    )
    return f'{headers}#include "harness.hpp"\n\n' + "\n".join(
        kernel.source() for kernel in kernels
    )


def execute(
    command: list[str | Path], seconds: int, **environment: str
) -> subprocess.CompletedProcess[str]:
    """`timeout` ends the command's children too."""
    return subprocess.run(["timeout", "-k", "5", str(seconds), *command], env={**os.environ, **environment},
                          capture_output=True, text=True, errors="replace", check=False)  # fmt: skip


def symptom_of(done: subprocess.CompletedProcess[str]) -> str:
    """The gist of the first complaint, without the names and numbers that change as a kernel shrinks."""
    complaint = re.search(r"(error|mock GPU.*`|what\(\)):.*", done.stderr)
    gist = (
        complaint[0].rpartition("`:")[2] if complaint else f"status {done.returncode}"
    )
    return re.sub(r"\S*[\d/]\S*", "_", gist)[:100] if complaint else gist


class Bench:
    def __init__(
        self,
        compiler: Path,
        mock: Path | None,
        folder: Path,
        more_flags: list[str],
        opencl: bool,
    ) -> None:
        self.compiler, self.mock, self.folder, self.more_flags = (
            compiler,
            mock,
            folder,
            tuple(more_flags),
        )
        abilities = Path("/proc/cpuinfo").read_text().split()
        self.levels = [
            level
            for level, needed in VECTOR_LEVELS.items()
            if needed in abilities and not opencl
        ]
        self.opencl = opencl
        self.switches = (
            compiler.parent.parent / "include/falx/abi/switches.hpp"
        ).read_text()
        self.harness = folder / "harness.o"
        subprocess.run(
            [
                compiler,
                "-O1",
                *more_flags,
                "-c",
                HERE / "harness.cpp",
                "-o",
                self.harness,
            ],
            check=True,
        )
        self.vectorised = 0
        self.variants: set[str] = set()

    def draw_settings(self, seed: int) -> Settings:
        """A third of the programs have every optimisation, but for the cost model that would refuse many vectors."""
        chosen = random.Random(f"settings {seed}")
        share = chosen.choice([0, 0.05, 0.15])

        def some(table: str) -> set[str]:
            names = re.findall(
                r'"([\w-]+)"',
                self.switches.partition(f"{table}[]")[2].partition("};")[0],
            )
            return {name for name in names if chosen.random() < share} - {
                "pch",
                "vectorisation",
            }

        off = some("compiler_switches") | (
            {"cost-model"} if chosen.random() < 0.7 else set()
        )
        if (
            chosen.random() < 0.8 and "x86-64-v4" not in self.levels
        ):  # It would be compiled, but never run.
            off.add("avx-512")
        # Naming an architecture brings in ptxas. A newer GPU then takes the PTX, which is all that the mock runs.
        target, architecture = chosen.choice(
            [("cuda", 70), ("cuda", 90), ("cuda", 90), ("cuda:sm_90", 100)]
        )
        level = chosen.choice(["-O1", "-O2", "-O2", "-O3"])
        settings = Settings(level, target if self.mock else "", architecture, tuple(sorted(off)),
                            tuple(sorted(some("runtime_switches"))), self.more_flags)  # fmt: skip
        if not self.opencl:
            return settings
        variant = chosen.choice(OPENCL_VARIANTS)
        return replace(
            settings.narrowed_to(OPENCL), gpu_target="spirv", opencl_variant=variant
        )

    def build(
        self, kernels: list[Generated], settings: Settings
    ) -> subprocess.CompletedProcess[str]:
        source = self.folder / "kernels.cpp"
        source.write_text(program_of(kernels))
        command: list[str | Path] = [
            self.compiler,
            *settings.flags(),
            "-w",
            "--falx-report",
            "-I",
            HERE,
        ]
        return execute([*command, source, self.harness, "-o", self.folder / "kernels"], 60 + 20 * len(kernels),
                       FALX_STRICT="1")  # fmt: skip

    def run(
        self, kernels: list[Generated], stage: str, settings: Settings, **more: str
    ) -> tuple[dict[int, dict[str, str]], list[Failure]]:
        """Gives the digests of each kernel by variant, and the kernels that ended the program."""
        launcher: list[str | Path] = (
            [self.mock, "--once"] if self.mock and stage == GPU else []
        )
        environment = {**settings.environment(stage), **more}
        remaining = {kernel.seed: kernel for kernel in kernels}
        digests: dict[int, dict[str, str]] = {seed: {} for seed in remaining}
        failures = []
        while remaining:
            done = execute(
                [*launcher, self.folder / "kernels", *map(str, remaining)],
                30 + 5 * len(remaining),
                **environment,
            )
            for seed, digest, variant in re.findall(
                r"^(\d+) (\w+) (\w*)$", done.stdout, re.MULTILINE
            ):
                digests[int(seed)][variant] = digest
            if done.returncode == 0:
                break
            if done.returncode in CANNOT_RUN:
                sys.exit(
                    f"cannot run the kernels for {stage}: {done.stdout}{done.stderr}"
                )
            running = re.search(r"(\d+) \Z", done.stdout)
            if (
                not running and len(remaining) > 1
            ):  # It failed at its exit, so only a run of each can tell why.
                for kernel in remaining.values():
                    failures += self.run([kernel], stage, settings, **more)[1]
                break
            culprit = remaining.pop(
                int(running[1]) if running else next(iter(remaining))
            )
            if stage == OPENCL and "which OpenCL forbids" in done.stderr:
                del digests[culprit.seed]
                continue
            failures.append(Failure(culprit, stage, symptom_of(done), done.stderr))
        for failure in failures:
            del digests[failure.kernel.seed]
        return digests, failures

    def run_each_variant(
        self, kernels: list[Generated], settings: Settings
    ) -> tuple[dict[int, dict[str, str]], list[Failure]]:
        """The mock's log says which kernels have which variants. Each run has another order of the threads."""
        log = self.folder / "log"
        digests, failures = self.run(kernels, GPU, settings, MOCK_CUDA_LOG=str(log))
        entries = (
            set(
                re.findall(
                    r"^entry kernel_(\d+)_\w*_(\w+)$", log.read_text(), re.MULTILINE
                )
            )
            if digests
            else set()
        )
        for order, variant in enumerate(sorted({variant for _, variant in entries}), 1):
            having = [
                each
                for each in kernels
                if each.seed in digests and (str(each.seed), variant) in entries
            ]
            found, crashes = self.run(
                having,
                GPU,
                settings,
                FALX_CUDA_VARIANT=variant,
                MOCK_CUDA_SEED=str(order),
            )
            failures += crashes
            for seed, more in found.items():
                digests[seed] |= more
        return digests, failures

    def split(
        self,
        kernels: list[Generated],
        settings: Settings,
        built: subprocess.CompletedProcess[str],
    ) -> list[Failure]:
        """Finds the kernels that keep a program from building, and tries the others."""
        if len(kernels) == 1:
            return [Failure(kernels[0], COMPILER, symptom_of(built), built.stderr)]
        complaints = "\n".join(
            line for line in built.stderr.splitlines() if "remark:" not in line
        )
        named = [
            kernel
            for kernel in kernels
            if re.search(rf"kernel_{kernel.seed}(?!\d)", complaints)
        ]
        first = named if 0 < len(named) < len(kernels) else kernels[: len(kernels) // 2]
        return self.compare(first, settings) + self.compare(
            [each for each in kernels if each not in first], settings
        )

    def compare(self, kernels: list[Generated], settings: Settings) -> list[Failure]:
        built = self.build(kernels, settings)
        if built.returncode != 0:
            return self.split(kernels, settings, built)
        self.vectorised += built.stderr.count("cpu: vectorised")
        expected, failures = self.run(kernels, REFERENCE, settings)
        kernels = [kernel for kernel in kernels if kernel.seed in expected]
        for stage in self.levels + [OPENCL if self.opencl else GPU] * bool(
            settings.gpu_target
        ):
            found, crashes = (
                self.run_each_variant(kernels, settings)
                if stage == GPU
                else self.run(kernels, stage, settings)
            )
            failures += crashes
            for kernel in kernels:
                digests = found.get(kernel.seed, {})
                self.variants |= digests.keys() - {""}
                if wrong := [
                    variant or "as chosen"
                    for variant, digest in digests.items()
                    if digest != expected[kernel.seed][""]
                ]:
                    failures.append(
                        Failure(
                            kernel,
                            stage,
                            "a wrong result",
                            f"in these runs: {', '.join(wrong)}",
                        )
                    )
        return failures
