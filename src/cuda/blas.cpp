#include "blas_by_type.hpp"
#include "streams.hpp"

#include <functional>

using namespace falx::cu;

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasHandle_t nvidias = nullptr; ///< Null if the system's BLAS serves.
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
};

namespace {

void *nvidias_blas() {
  static void *const library = first_library(
      {"libcublas.so.13", "libcublas.so.12", "libcublas.so", "/usr/local/cuda/lib64/libcublas.so"});
  return library;
}

template <class... Arguments> cublasStatus_t call_nvidias(const std::string &name, Arguments... arguments) {
  void *function = dlsym(nvidias_blas(), ("cublas" + name + "_v2").c_str());
  function = function ? function : dlsym(nvidias_blas(), ("cublas" + name).c_str());
  return function ? reinterpret_cast<cublasStatus_t (*)(Arguments...)>(function)(arguments...)
                  : CUBLAS_STATUS_NOT_SUPPORTED;
}

cublasStatus_t complain(cublasStatus_t status, const char *reason) {
  std::fprintf(stderr, "falx: %s\n", reason);
  return status;
}

void *native_stream([[maybe_unused]] sycl::queue &target) {
#ifdef SYCL_IMPLEMENTATION_FALX
  return sycl::get_native<sycl::backend::ext_oneapi_cuda>(target);
#else
  return nullptr;
#endif
}

/// The host's part is done when the call returns.
cublasStatus_t serve(cublasHandle_t handle, const std::function<cublasStatus_t()> &on_nvidias,
                     const std::function<void(host_blas &)> &on_host) {
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  cublasStatus_t result = CUBLAS_STATUS_SUCCESS;
  const cudaError_t status = api_call([&] {
    sycl::queue &target = queue_of(handle->stream);
    if (handle->nvidias) {
      call_nvidias("SetStream", handle->nvidias, native_stream(target));
      result = on_nvidias();
    } else {
      await([&] { target.wait_and_throw(); });
      host_blas host;
      on_host(host);
      host.finish();
    }
  });
  if (status == cudaErrorStreamCaptureUnsupported)
    return complain(CUBLAS_STATUS_NOT_SUPPORTED,
                    "a graph cannot capture a call of cuBLAS; make it outside the capture");
  if (status == cudaErrorNotSupported)
    return complain(CUBLAS_STATUS_NOT_SUPPORTED,
                    "this call of cuBLAS has types for which it needs an NVIDIA GPU");
  return status == cudaSuccess ? result : CUBLAS_STATUS_EXECUTION_FAILED;
}

template <class... Arguments>
cublasStatus_t dispatch(cublasHandle_t handle, const char *name,
                        const std::function<void(host_blas &)> &on_host, Arguments... arguments) {
  return serve(handle, [&] { return call_nvidias(name, handle->nvidias, arguments...); }, on_host);
}

} // namespace

inline namespace falx_cuda {

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
  auto made = std::make_unique<cublasContext>();
  void *stream = nullptr;
  // NVIDIA's library works on the device that its own runtime has chosen, which is the first.
  if (api_call(
          [&] { stream = is_nvidias(device()) && current_device == 0 ? native_stream(queue()) : nullptr; }))
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (stream && nvidias_blas()) {
    if (const cublasStatus_t status = call_nvidias("Create", &made->nvidias))
      return status;
  } else if (!system_blas()) {
    return complain(CUBLAS_STATUS_NOT_INITIALIZED, "cuBLAS needs a BLAS on this device, and libblas.so.3 "
                                                   "cannot be loaded; install one, such as OpenBLAS");
  }
  *handle = made.release();
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  const std::unique_ptr<cublasContext> doomed(handle);
  return !handle           ? CUBLAS_STATUS_NOT_INITIALIZED
         : handle->nvidias ? call_nvidias("Destroy", handle->nvidias)
                           : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  return handle ? (handle->stream = stream, CUBLAS_STATUS_SUCCESS) : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t *stream) {
  return handle ? (*stream = handle->stream, CUBLAS_STATUS_SUCCESS) : CUBLAS_STATUS_NOT_INITIALIZED;
}

// The host tells where a scalar is from its address, and has one kind of arithmetic.

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
  return dispatch(handle, "SetPointerMode", [&](host_blas &) { handle->pointer_mode = mode; }, mode);
}

cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t *mode) {
  return dispatch(handle, "GetPointerMode", [&](host_blas &) { *mode = handle->pointer_mode; }, mode);
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode) {
  return dispatch(handle, "GetMathMode", [&](host_blas &) { *mode = handle->math_mode; }, mode);
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return dispatch(handle, "SetMathMode", [&](host_blas &) { handle->math_mode = mode; }, mode);
}

cublasStatus_t cublasSetMatrix(int rows, int columns, int bytes, const void *from, int from_step, void *to,
                               int to_step) {
  const std::size_t unit = bytes;
  return cudaMemcpy2D(to, to_step * unit, from, from_step * unit, rows * unit, columns, cudaMemcpyDefault) ==
                 cudaSuccess
             ? CUBLAS_STATUS_SUCCESS
             : CUBLAS_STATUS_MAPPING_ERROR;
}

cublasStatus_t cublasGetMatrix(int rows, int columns, int bytes, const void *from, int from_step, void *to,
                               int to_step) {
  return cublasSetMatrix(rows, columns, bytes, from, from_step, to, to_step);
}

cublasStatus_t cublasSetVector(int count, int bytes, const void *from, int from_step, void *to, int to_step) {
  return cublasSetMatrix(1, count, bytes, from, from_step, to, to_step);
}

cublasStatus_t cublasGetVector(int count, int bytes, const void *from, int from_step, void *to, int to_step) {
  return cublasSetVector(count, bytes, from, from_step, to, to_step);
}

const char *cublasGetStatusName(cublasStatus_t status) {
#define FALX_BLAS_NAME(name, number) status == number ? "CUBLAS_STATUS_" #name:
  return FALX_BLAS_STATUSES(FALX_BLAS_NAME) "unknown status";
}

const char *cublasGetStatusString(cublasStatus_t status) { return cublasGetStatusName(status); }

#define FALX_BLAS_DEFINE(name, shape, T, R, on_host)                                                         \
  cublasStatus_t cublas##name(cublasHandle_t handle, FALX_BLAS_##shape(FALX_BLAS_PARAMETER, T, R)) {         \
    return dispatch(                                                                                         \
        handle, #name, [&](host_blas &host) { on_host; }, FALX_BLAS_##shape(FALX_BLAS_NAMED, T, R));         \
  }
#define FALX_BLAS_PASS_ON(name, shape, T, R)                                                                 \
  FALX_BLAS_DEFINE(name, shape, T, R, host.call(#name, FALX_BLAS_##shape(FALX_BLAS_NAMED, T, R)))
#define FALX_BLAS_COMPOSE(name, shape, T, R)                                                                 \
  FALX_BLAS_DEFINE(name, shape, T, R, blas::shape(host, FALX_BLAS_##shape(FALX_BLAS_NAMED, T, R)))
#define FALX_BLAS_ASK(name, shape, T, R)                                                                     \
  cublasStatus_t cublas##name(cublasHandle_t handle, FALX_BLAS_##shape(FALX_BLAS_PARAMETER, T, R),           \
                              R *result) {                                                                   \
    const auto on_host = [&](host_blas &host) {                                                              \
      *host.reach(result) = host.call<R>(#name, FALX_BLAS_##shape(FALX_BLAS_NAMED, T, R));                   \
    };                                                                                                       \
    return dispatch(handle, #name, on_host, FALX_BLAS_##shape(FALX_BLAS_NAMED, T, R), result);               \
  }

FALX_BLAS_ROUTINES(FALX_BLAS_PASS_ON)
FALX_BLAS_ADDITIONS(FALX_BLAS_COMPOSE)
FALX_BLAS_FUNCTIONS(FALX_BLAS_ASK)

} // namespace falx_cuda
