// The names by which optimisations are turned off. A misspelt one is refused, or it would seem to clear a
// suspect.
#pragma once

#include <string_view>

namespace falx::abi {

/// For `--falx-disable`.
inline constexpr std::string_view compiler_switches[] = {"address-merging",
                                                         "aliasing",
                                                         "alignment",
                                                         "avx-512",
                                                         "blended-stores",
                                                         "calls",
                                                         "coarsening",
                                                         "combined-atomics",
                                                         "consecutive-items",
                                                         "contraction",
                                                         "cost-model",
                                                         "dividers",
                                                         "early-launch",
                                                         "early-loads",
                                                         "exchange-loops",
                                                         "fast-paths",
                                                         "fast-variants",
                                                         "filtered-extremes",
                                                         "fusion",
                                                         "general-variants",
                                                         "group-sharing",
                                                         "index-extension",
                                                         "interior",
                                                         "interleaving",
                                                         "launch-constants",
                                                         "local-arrays",
                                                         "local-atomics",
                                                         "lock-step",
                                                         "long-double-folding",
                                                         "loop-batches",
                                                         "narrowing",
                                                         "pch",
                                                         "prefetching",
                                                         "recomputation",
                                                         "recurrences",
                                                         "regrouping",
                                                         "root-estimates",
                                                         "shuffled-accesses",
                                                         "single-lane",
                                                         "speculation",
                                                         "spill-guard",
                                                         "streaming-stores",
                                                         "stride-tests",
                                                         "tiling",
                                                         "turning",
                                                         "unrolling",
                                                         "variants",
                                                         "vector-division",
                                                         "vector-math",
                                                         "vectorisation",
                                                         "wide-masks",
                                                         "widening",
                                                         "width-16",
                                                         "width-32"};

/// For `FALX_DISABLE`.
inline constexpr std::string_view runtime_switches[] = {
    "all",         "batching",      "check-shortcuts", "coarsening", "copy-streams",     "early-launch",
    "fold-groups", "fusion",        "guard-regions",   "huge-pages", "in-place-buffers", "lazy-markers",
    "memory-pool", "numa",          "overlap",         "packing",    "preloading",       "slabs",
    "spin",        "staged-copies", "timing",          "tiny",       "variants"};

} // namespace falx::abi
