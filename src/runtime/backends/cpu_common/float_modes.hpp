// Gives a kernel the floating-point modes of a device, whatever the program has set for the thread that runs
// it.
#pragma once

#include <cfenv>

#include <fpu_control.h>
#include <xmmintrin.h>

namespace falx::runtime::cpu {

/// While it lives, results are rounded to nearest, subnormals are kept, and nothing traps. Afterwards the
/// thread has its own modes and flags again.
class default_float_modes {
public:
  default_float_modes() noexcept : status_(_mm_getcsr()) {
    fpu_control_t x87 = 0;
    _FPU_GETCW(x87);
    were_default_ = (status_ & ~_MM_EXCEPT_MASK) == _MM_MASK_MASK && x87 == _FPU_DEFAULT;
    if (!were_default_) [[unlikely]] { // These take a hundred cycles each.
      std::fegetenv(&saved_);
      std::fesetenv(FE_DFL_ENV);
    }
  }
  default_float_modes(const default_float_modes &) = delete;
  default_float_modes &operator=(const default_float_modes &) = delete;
  ~default_float_modes() {
    if (!were_default_) [[unlikely]]
      std::fesetenv(&saved_);
    else
      _mm_setcsr(status_);
  }

private:
  unsigned status_;
  bool were_default_;
  std::fenv_t saved_;
};

} // namespace falx::runtime::cpu
