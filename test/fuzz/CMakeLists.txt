# fuzz.py compiles the harness with the Falx that it tests. This target is never built; it tells the linter the flags.
add_library(fuzz_harness OBJECT harness.cpp)
falx_compile_as(O2 fuzz_harness)
