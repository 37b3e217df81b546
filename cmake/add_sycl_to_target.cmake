# add_sycl_to_target(TARGET target [SOURCES files...] [OPTIONS falx++ options...])
#
# Compiles the named sources of a target, or all of its C++ sources, with falx++, and links it with Falx. The
# project keeps its own compiler: falx++ is only the target's launcher, so CMake still tracks headers and
# writes a compile_commands.json that other tools understand.

set(FALX_TARGETS "" CACHE STRING "What add_sycl_to_target compiles for, as in cpu;cuda:sm_90. Empty: all")

# CMake names no standard if the compiler's default will do, but an editor that reads compile_commands.json may
# have an older default. This restates the compiler's before all other flags, so that any other choice wins.
macro(falx_name_default_standard)
  if(CMAKE_CXX_STANDARD_DEFAULT MATCHES "^(17|2.)$" AND CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang"
     AND NOT CMAKE_CXX_FLAGS MATCHES "-std=")
    string(PREPEND CMAKE_CXX_FLAGS "${CMAKE_CXX${CMAKE_CXX_STANDARD_DEFAULT}_EXTENSION_COMPILE_OPTION} ")
  endif()
endmacro()

function(add_sycl_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" TARGET "SOURCES;OPTIONS")
  if(NOT TARGET "${arg_TARGET}" OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: add_sycl_to_target(TARGET target [SOURCES files...] [OPTIONS options...])")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Make|Ninja")
    message(FATAL_ERROR "add_sycl_to_target needs a Makefile or Ninja generator")
  endif()

  get_property(root GLOBAL PROPERTY FALX_ROOT)
  get_property(stand_in_options GLOBAL PROPERTY FALX_STAND_IN_OPTIONS)
  set(launcher "${root}/bin/falx++" ${stand_in_options} ${arg_OPTIONS})
  if(FALX_WERROR)
    list(APPEND launcher --falx-strict)
  endif()
  if(FALX_TARGETS)
    list(JOIN FALX_TARGETS "," targets)
    list(APPEND launcher "--falx-targets=${targets}")
  endif()
  set_property(TARGET ${arg_TARGET} PROPERTY CXX_COMPILER_LAUNCHER ${launcher} --falx-launch)
  set_property(TARGET ${arg_TARGET} PROPERTY CXX_LINKER_LAUNCHER ${launcher} --falx-launch)
  # Unlike target_link_libraries, this suits a target that uses either of its signatures.
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY LINK_LIBRARIES Falx::falx)
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Falx::falx)
  target_compile_features(${arg_TARGET} PUBLIC cxx_std_17)
  get_target_property(names_standard ${arg_TARGET} CXX_STANDARD_REQUIRED)
  if(NOT names_standard)
    cmake_language(DEFER CALL falx_name_default_standard)
  endif()

  if(arg_SOURCES)
    set_property(SOURCE ${arg_SOURCES} TARGET_DIRECTORY ${arg_TARGET}
      APPEND PROPERTY COMPILE_DEFINITIONS FALX_SYCL_SOURCE)
  else()
    target_compile_definitions(${arg_TARGET} PRIVATE FALX_SYCL_TARGET)
    get_target_property(arg_SOURCES ${arg_TARGET} SOURCES)
  endif()
  foreach(source IN LISTS arg_SOURCES)
    if(source MATCHES "\\.sycl$")
      set_property(SOURCE "${source}" TARGET_DIRECTORY ${arg_TARGET} PROPERTY LANGUAGE CXX)
    endif()
  endforeach()

  # Where Falx is part of the project, its compiler is built first, and a new one compiles the sources anew.
  if(TARGET falx_driver)
    add_dependencies(${arg_TARGET} falx_driver)
  endif()
  if(TARGET falx_plugin AND NOT "--falx-flow=library" IN_LIST arg_OPTIONS)
    add_dependencies(${arg_TARGET} falx_plugin)
    set_property(SOURCE ${arg_SOURCES} TARGET_DIRECTORY ${arg_TARGET}
      APPEND PROPERTY OBJECT_DEPENDS "${root}/lib/falx/plugin.so")
  endif()
endfunction()
