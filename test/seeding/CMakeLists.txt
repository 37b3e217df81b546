set(FALX_SEEDING_DATA "${PROJECT_SOURCE_DIR}/../shared/seeding/data" CACHE PATH
  "TrackML events with reference seeds; the tests that need them are skipped if they are absent")

add_executable(seeding finders.cpp reader.cpp)
target_link_libraries(seeding PRIVATE falx_seeding GTest::gtest_main)
target_compile_definitions(seeding PRIVATE "DEFAULT_DATA=\"${FALX_SEEDING_DATA}\"")
set_target_properties(seeding PROPERTIES CXX_STANDARD 20 RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/programs")
falx_add_test(seeding)
add_dependencies(falx_tests falx_seed)
