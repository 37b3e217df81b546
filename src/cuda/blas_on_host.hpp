// The system's BLAS, called on the memory of any device.
#pragma once

#include "calls.hpp"
#include "program.hpp"

#include <falx/cuda/api/blas.hpp>
#include <falx/cuda/api/memory.hpp>
#include <falx/cuda/host/memory.hpp>

#include <complex>
#include <dlfcn.h>
#include <map>

namespace falx::cu {

/// Null if none of the files can be loaded.
inline void *first_library(std::initializer_list<const char *> files) {
  for (const char *file : files)
    if (void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL))
      return library;
  return nullptr;
}

inline void *system_blas() {
  static void *const library = first_library({"libopenblas.so.0", "libblas.so.3", "libmkl_rt.so"});
  return library;
}

/// `T`, or a type of its layout that has arithmetic.
template <class T>
using number_of =
    std::conditional_t<std::is_same_v<T, cuComplex>, std::complex<float>,
                       std::conditional_t<std::is_same_v<T, cuDoubleComplex>, std::complex<double>, T>>;

/// What BLAS's names begin with.
template <class T>
inline constexpr char letter_of = std::is_same_v<T, float>       ? 's'
                                  : std::is_same_v<T, double>    ? 'd'
                                  : std::is_same_v<T, cuComplex> ? 'c'
                                                                 : 'z';

/// One call of cuBLAS. If the host cannot reach an allocation, it works on a copy until `finish`.
class host_blas {
public:
  template <class T> T *reach(T *pointer) {
    if (!pointer || shares_memory_ || kind_of(pointer) != sycl::usm::alloc::device)
      return pointer;
    const auto [start, bytes] = allocation_around(pointer);
    mirror &copy = mirrors_[start];
    if (copy.bytes.empty()) {
      copy.bytes.resize(bytes);
      require_success(cudaMemcpy(copy.bytes.data(), start, bytes, cudaMemcpyDefault));
    }
    copy.is_written |= !std::is_const_v<T>;
    return reinterpret_cast<T *>(copy.bytes.data() + (reinterpret_cast<const char *>(pointer) - start));
  }

  template <class T> auto *numbers(T *pointer) {
    using number = number_of<std::remove_const_t<T>>;
    return reinterpret_cast<std::conditional_t<std::is_const_v<T>, const number, number> *>(reach(pointer));
  }

  void finish() {
    for (const auto &[start, copy] : mirrors_)
      if (copy.is_written)
        require_success(cudaMemcpy(start, copy.bytes.data(), copy.bytes.size(), cudaMemcpyDefault));
  }

  /// Fortran takes everything by address, and then the lengths of up to four strings.
  template <class Result = void, class... Arguments>
  Result call(std::string routine, Arguments... arguments) {
    routine[0] = char(std::tolower(routine[0]));
    constexpr std::size_t one = 1;
    const auto function =
        reinterpret_cast<Result (*)(decltype(passed(arguments))..., std::size_t, std::size_t, std::size_t,
                                    std::size_t)>(dlsym(system_blas(), (routine + '_').c_str()));
    require(function, cudaErrorNotSupported);
    return function(passed(arguments)..., one, one, one, one);
  }

private:
  struct mirror {
    std::vector<char> bytes;
    bool is_written = false;
  };

  template <class T> const void *passed(T *pointer) { return reach(pointer); }
  static const void *passed(const int &number) { return &number; }
  static const void *passed(cublasOperation_t turn) { return &"NTC"[turn]; }
  static const void *passed(cublasFillMode_t half) { return &"LU"[half]; }
  static const void *passed(cublasDiagType_t diagonal) { return &"NU"[diagonal]; }
  static const void *passed(cublasSideMode_t side) { return &"LR"[side]; }

  const bool shares_memory_ =
      device().has(sycl::aspect::cpu) && device().has(sycl::aspect::usm_system_allocations);
  std::map<char *, mirror> mirrors_;
};

} // namespace falx::cu
