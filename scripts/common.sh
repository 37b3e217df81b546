# shellcheck shell=bash
# What the scripts share: where things are, and how missing packages are obtained.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${FALX_BUILD_DIR:-$root/build}
jobs=${FALX_JOBS:-$(nproc)}

# Prints the comment at the top of the running script if the first argument asks for help or the version.
answer_help() {
  case ${1:-} in
    -h | --help) sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0" ;;
    --version) sed -n 's/^project(Falx VERSION \([0-9.]*\).*/Falx \1/p' "$root/CMakeLists.txt" ;;
    *) return 0 ;;
  esac
  exit 0
}

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# A sign is a command, or a header under the usual folders.
is_present() {
  local folder
  for folder in /usr/include /usr/local/include /usr/lib/llvm-22/include; do
    [[ -f $folder/$1 ]] && return 0
  done
  command -v "$1" >/dev/null
}

# Usage: obtain required|optional PACKAGE=SIGN...
# Installs the missing packages on Debian 12. Elsewhere it lists them, and fails if they are required.
obtain() {
  local need=$1 entry missing=() as_root=()
  for entry in "${@:2}"; do
    is_present "${entry#*=}" || missing+=("${entry%%=*}")
  done
  ((${#missing[@]})) || return 0

  ((EUID == 0)) || as_root=(sudo)
  if grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release && { ((EUID == 0)) || is_present sudo; }; then
    echo "Installing Debian packages with apt-get: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2 &&
      "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 && return 0
  fi
  echo "These $need packages, by their Debian names, are missing: ${missing[*]}" >&2
  [[ $need == optional ]] || exit 1
}

# What programs need that are built with -fopenmp, or with a sanitizer, coverage or a profile.
clang_runtimes=(libomp-22-dev=../lib/clang/22/include/omp.h
  libclang-rt-22-dev=../lib/clang/22/include/sanitizer/tsan_interface.h)

obtain_build_tools() {
  obtain required g++=g++ cmake=cmake ninja-build=ninja pkgconf=pkg-config \
    libboost-context-dev=boost/context/fiber.hpp nlohmann-json3-dev=nlohmann/json.hpp \
    libiberty-dev=libiberty/libiberty.h libelf-dev=gelf.h opencl-c-headers=CL/cl_ext.h \
    libze-dev=level_zero/ze_api.h spirv-headers=spirv/unified1/spirv.hpp
  # Without these there is still the library flow, so a build that went without them does not ask again.
  if [[ ! -f $build/build.ninja ]]; then
    obtain optional clang-22=clang++-22 llvm-22=llvm-link-22 \
      llvm-22-dev=llvm/IR/Module.h libclang-22-dev=clang/Lex/Pragma.h
    obtain optional zlib1g-dev=zlib.h libcli11-dev=CLI/CLI.hpp # For falx-seed.
    if is_present clang++-22; then
      obtain optional "${clang_runtimes[@]}"
    else
      echo "Debian 12 has clang 22 in the suite bookworm-security." >&2
    fi
  fi
}

obtain_test_tools() {
  obtain required libgtest-dev=gtest/gtest.h libgmock-dev=gmock/gmock.h ccache=ccache
  obtain optional gfortran=gfortran libopenmpi-dev=mpicxx openmpi-bin=mpirun # For the examples that need them.
  obtain optional gdb=gdb linux-perf=perf bear=bear clangd=clangd clang-tidy=clang-tidy make=make python3-dev=python3.11/Python.h \
    pybind11-dev=pybind11/pybind11.h python3-numpy=python3.11/numpy/ndarrayobject.h # For the guide's commands.
  if is_present clang++-22; then
    obtain required llvm-22-tools=FileCheck-22 "${clang_runtimes[@]}" \
      libc++-22-dev=c++/v1/vector libeigen3-dev=eigen3/Eigen/Dense spirv-tools=spirv-val \
      libblas-dev=x86_64-linux-gnu/cblas.h
  fi
}

# Intel's OpenCL runtime for CPUs, for test/opencl. Debian 12 has no driver that will do.
obtain_opencl_driver() {
  [[ -d $build/opencl-driver ]] || ! is_present clang++-22 && return 0
  is_present micromamba &&
    micromamba create -y -q -p "$build/opencl-driver" -c conda-forge intel-opencl-rt=2025.3.2 >&2 && return 0
  echo "The tests of OpenCL are skipped, as micromamba is missing or cannot install intel-opencl-rt." >&2
}

# For the tests of HIP: ROCm's device libraries, and HIP's headers. They go into the build folder, where falx++ does
# not look unless it is told to. Debian 12's libraries are too old, and conda-forge has no headers.
obtain_rocm() {
  [[ -d $build/rocm ]] || ! is_present clang++-22 && return 0
  obtain optional lld-22=ld.lld-22
  if is_present ld.lld-22 && is_present micromamba &&
    micromamba create -y -q -p "$build/rocm" -c conda-forge --no-deps rocm-device-libs=6.4.3 >&2; then
    (cd "$build/rocm" && apt-get download -qq libamdhip64-dev 2>/dev/null && dpkg -x libamdhip64-dev_*.deb .) || true
  else
    echo "The tests of HIP are skipped, as they need lld-22, and micromamba for rocm-device-libs." >&2
  fi
}

# Configures the build folder if it is new or options are given for CMake.
# shellcheck disable=SC2120 # Other scripts pass the options.
configure() {
  if [[ -f $build/build.ninja ]]; then
    (($# == 0)) || cmake "$build" --log-level=NOTICE "$@" >&2
    return
  fi
  local options=(-DFALX_TESTS=OFF)
  if [[ -z ${CXX:-} ]] && is_present clang++-22; then
    options+=(-DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22)
  fi
  if is_present ccache; then
    options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
  fi
  cmake -S "$root" -B "$build" -G Ninja --log-level=NOTICE "${options[@]}" "$@" >&2
}

# Builds the targets, silently if they are up to date.
make_targets() {
  ninja -C "$build" -j "$jobs" "$@" | { grep --line-buffered -Ev '^ninja: (Entering|no work)|Re-checking' || true; } >&2
}

build_toolchain() {
  obtain_build_tools
  configure
  make_targets falx_toolchain
}
