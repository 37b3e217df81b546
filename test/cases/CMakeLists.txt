# Each source is a program that checks itself. Comments at its top may say:
#
#   // builds: O2                 Which of O0, O2 and library it needs. The default, all three, costs the most.
#   // flags: -fno-builtin        For compiling and linking.
#   // environment: NAME=value    For running.
#   // device: cpu                It never runs on a GPU. With `gpu`, its fault shows only on one.
#   // not on the mock: REASON    It is left out of the runs on the mock GPU.

# Sets `words` to what follows "// KEY: " in a source.
function(read_comment source key words)
  file(STRINGS "${source}" line REGEX "^// ${key}: " LIMIT_COUNT 1)
  string(REPLACE "// ${key}: " "" line "${line}")
  separate_arguments(line UNIX_COMMAND "${line}")
  set(${words} "${line}" PARENT_SCOPE)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  foreach(key builds flags environment device)
    read_comment("${source}" ${key} ${key})
  endforeach()
  if(NOT builds MATCHES "^((O0|O2|library);?)*$")
    message(FATAL_ERROR "${source} asks for the builds '${builds}'; there are O0, O2 and library")
  endif()
  read_comment("${source}" "not on the mock" objection)
  set(on_mock "")
  if(device STREQUAL "cpu")
    list(APPEND environment FALX_DEVICE=cpu)
  elseif(NOT objection)
    set(on_mock ON_MOCK)
  elseif("O2" IN_LIST ways)
    list(JOIN objection " " objection)
    falx_skip_test(case_${name}_on_mock "${objection}")
  endif()
  if(builds AND NOT FALX_CLANG AND NOT "library" IN_LIST builds)
    falx_skip_test(case_${name} "it needs the compiler flow")
  endif()
  foreach(way IN LISTS ways)
    if(NOT builds OR way IN_LIST builds)
      falx_add_program(${way} case_${name} "${source}" ${on_mock} FLAGS ${flags} ENVIRONMENT ${environment})
    endif()
  endforeach()
endforeach()

set(source unnamed_kernels_across_units.cpp)
foreach(way IN LISTS ways)
  foreach(unit 1 2)
    add_library(unit${unit}_${way} OBJECT ${source})
    falx_compile_as(${way} unit${unit}_${way})
    target_compile_definitions(unit${unit}_${way} PRIVATE UNIT=${unit})
    set_target_properties(unit${unit}_${way} PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF)
  endforeach()
  add_library(unit2_shared_${way} SHARED)
  target_link_libraries(unit2_shared_${way} PRIVATE unit2_${way})
  set_target_properties(unit2_shared_${way} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${programs}")

  falx_add_program(${way} case_units_as_objects $<TARGET_OBJECTS:unit1_${way}> $<TARGET_OBJECTS:unit2_${way}> ON_MOCK)
  falx_add_program(${way} case_units_as_libraries $<TARGET_OBJECTS:unit1_${way}> ON_MOCK)
  target_link_libraries(case_units_as_libraries_${way} PRIVATE unit2_shared_${way})
endforeach()
