# Unless the user has named a oneMath, CMake goes on to look for Intel's own MKL.

set(PACKAGE_VERSION_COMPATIBLE TRUE)
if(NOT DEFINED ENV{ONEMATH_ROOT})
  set(PACKAGE_VERSION_UNSUITABLE TRUE)
endif()
