# The library hides the contest, so it is compiled again here.
add_executable(contest_tests contest.cpp "${PROJECT_SOURCE_DIR}/src/runtime/backends/gpu_common/tuning/contest.cpp")
target_include_directories(contest_tests PRIVATE "${PROJECT_SOURCE_DIR}/src/runtime")
target_link_libraries(contest_tests PRIVATE GTest::gtest_main)
set_target_properties(contest_tests PROPERTIES CXX_STANDARD 20)
falx_add_test(contest_tests)
