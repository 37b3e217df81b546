"""What a kernel is like, and what may be written at one place in it."""

import random
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from typing import Any, TypeVar

Choice = TypeVar("Choice")

INTEGERS = ("i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64")
VARIABLES = ("a", "b", "c")


class Who(IntEnum):
    """Who is known to agree on a value, or on reaching a statement."""

    ITEM = 0
    SUB_GROUP = 1
    GROUP = 2


class Local(Enum):
    """What an item may do with local memory. Only a barrier changes that."""

    NOTHING = auto()
    USE_OWN = auto()  # Read and write the four words at `mine`.
    READ_ALL = auto()
    ADD = auto()  # Atomically, anywhere.
    MAXIMISE = auto()


class Kernel:
    """The choices that hold throughout a kernel. Each uses only a few features, so that those meet often."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.form = self.pick(*["range"] * 6, *["nd_range"] * 11, *["hierarchical"] * 3)
        # A regular kernel does little but walk over arrays, which is what the GPU back end reshapes most.
        self.is_regular = self.form != "hierarchical" and self.chance(0.35)
        self.dimensions = (
            self.pick(1, 1, 2, 2, 2, 3)
            if self.is_regular
            else self.pick(1, 1, 1, 2, 2, 3)
        )
        self.types = [self.pick(*INTEGERS, "u32", "i32", "u32") for _ in VARIABLES]
        is_nd_range = self.form == "nd_range"
        self.has_barriers = is_nd_range and self.chance(
            0.35 if self.is_regular else 0.55
        )
        self.has_local_memory = is_nd_range and self.chance(
            0.25 if self.is_regular else 0.8 if self.has_barriers else 0.6
        )
        self.has_sub_groups = is_nd_range and self.chance(
            0.08 if self.is_regular else 0.25
        )
        # Falx lets an item return while others still have barriers ahead, as CUDA does.
        self.leaves_barriers = self.has_barriers and self.chance(0.15)
        self.has_reduction = self.form != "hierarchical" and self.chance(0.07)
        self.sub_group_size = (
            self.pick(4, 8, 16, 32, 32, 32, 32) if self.has_sub_groups else 32
        )
        self.features: dict[str, bool] = {}
        self.names = 0

    def pick(self, *choices: Choice) -> Choice:
        return self.random.choice(choices)

    def number(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def uses(self, feature: str, probability: float) -> bool:
        """Decided when it is first asked."""
        return self.features.setdefault(feature, self.chance(probability))

    @property
    def must_return_together(self) -> Who:
        if self.has_barriers and not self.leaves_barriers:
            return Who.GROUP
        return Who.SUB_GROUP if self.has_sub_groups else Who.ITEM


@dataclass(frozen=True)
class Scope:
    kernel: Kernel
    depth: int = 0
    together: Who = Who.GROUP
    loop: Who | None = (
        None  # Who must stay together in the loop that `break` and `continue` would leave.
    )
    may_return: bool = True
    local: Local = Local.NOTHING
    counters: tuple[tuple[str, Who], ...] = ()  # Small numbers, never negative.

    def inner(self, together: Who, **changes: Any) -> "Scope":
        return replace(
            self, depth=self.depth + 1, together=min(self.together, together), **changes
        )

    def someone(self) -> Who:
        """Who is to agree on a new condition."""
        return self.kernel.pick(
            Who.ITEM,
            Who.ITEM,
            Who.SUB_GROUP if self.kernel.has_sub_groups else Who.GROUP,
            Who.GROUP,
        )

    @property
    def may_synchronise(self) -> bool:
        between_phases = self.local in (Local.NOTHING, Local.USE_OWN)
        return (
            self.kernel.has_barriers and self.together == Who.GROUP and between_phases
        )
