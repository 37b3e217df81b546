// A GPU's primary context, which Falx shares with the CUDA runtime, and making it current.
#pragma once

#include "backends/cuda/driver.hpp"

#include <atomic>

namespace falx::runtime::cuda {

class context {
public:
  explicit context(int device) : device_(device) {}

  int device() const { return device_; }
  /// Retains the context on first use, which takes a good part of a second.
  CUctx_st *handle();
  /// It does not synchronise with the default stream.
  /// A lower number is more urgent, and the usual priority is also the least.
  CUstream_st *create_stream(int priority = 0);

  /// Makes the context current while it lives, then restores the thread's own, if it had one.
  class scope {
  public:
    explicit scope(context &owner);
    scope(const scope &) = delete;
    scope &operator=(const scope &) = delete;
    ~scope();

  private:
    CUctx_st *previous_ = nullptr;
  };

  /// Makes the context current for the user's own calls. Returns the thread's context, which may be none.
  CUctx_st *enter();
  /// Puts back what `enter` returned, whatever the user's calls have made current.
  static void leave(CUctx_st *previous) noexcept;

  /// Makes a driver call that names a stream or event of this context. The context is nearly always current,
  /// and the driver refuses the call without effect if it needs it and it is not, so that is tried first.
  template <class Call> status run(Call call) {
    if (probably_current_ == this) [[likely]]
      if (const status result = call(); result != status::invalid_context && result != status::invalid_handle)
          [[likely]]
        return result;
    const scope current(*this);
    return call();
  }

  /// The same for a call on a stream. A default stream would silently be that of another context.
  template <class Call> status run(CUstream_st *stream, Call call) {
    if (is_default(stream)) [[unlikely]]
      probably_current_ = nullptr;
    return run(call);
  }

  /// Whether kernels can report here that they have stopped.
  std::atomic<bool> has_stop_cells = false;

private:
  [[gnu::tls_model("initial-exec")]] static inline thread_local const context *probably_current_ = nullptr;

  int device_;
  std::atomic<CUctx_st *> handle_ = nullptr;
};

} // namespace falx::runtime::cuda
