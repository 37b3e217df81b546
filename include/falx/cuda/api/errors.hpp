// CUDA's status codes. The numbers are NVIDIA's, since programs print and store them.
#pragma once

#include <falx/cuda/api/linkage.hpp>

// clang-format off
#define FALX_CUDA_ERRORS(X)                                                                                  \
  X(cudaSuccess, 0, "no error")                                                                              \
  X(cudaErrorInvalidValue, 1, "invalid argument")                                                            \
  X(cudaErrorMemoryAllocation, 2, "out of memory")                                                           \
  X(cudaErrorInitializationError, 3, "the runtime could not start")                                          \
  X(cudaErrorCudartUnloading, 4, "the runtime is shutting down")                                             \
  X(cudaErrorInvalidConfiguration, 9, "invalid configuration argument")                                      \
  X(cudaErrorInvalidPitchValue, 12, "a pitch is less than the width")                                        \
  X(cudaErrorInvalidSymbol, 13, "the symbol is no device variable")                                          \
  X(cudaErrorInvalidDevicePointer, 17, "the pointer is not to device memory")                                \
  X(cudaErrorInvalidTexture, 18, "invalid texture")                                                          \
  X(cudaErrorInvalidChannelDescriptor, 20, "invalid channel descriptor")                                     \
  X(cudaErrorInvalidHostPointer, 16, "the pointer is not to host memory")                                    \
  X(cudaErrorInvalidMemcpyDirection, 21, "invalid direction of a copy")                                      \
  X(cudaErrorInsufficientDriver, 35, "the driver is too old")                                                \
  X(cudaErrorDevicesUnavailable, 46, "no device is available")                                               \
  X(cudaErrorMissingConfiguration, 52, "a kernel was called without <<<>>>")                                 \
  X(cudaErrorInvalidDeviceFunction, 98, "the function is no kernel")                                         \
  X(cudaErrorNoDevice, 100, "there is no device")                                                            \
  X(cudaErrorInvalidDevice, 101, "invalid device ordinal")                                                   \
  X(cudaErrorNoKernelImageForDevice, 209, "the kernel has no code for this device")                          \
  X(cudaErrorUnsupportedLimit, 215, "the device lacks this limit")                                           \
  X(cudaErrorPeerAccessUnsupported, 217, "these devices cannot reach each other's memory")                   \
  X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")                                          \
  X(cudaErrorIllegalState, 401, "the operation is not possible in this state")                               \
  X(cudaErrorNotReady, 600, "device not ready")                                                              \
  X(cudaErrorIllegalAddress, 700, "a kernel used an illegal address")                                        \
  X(cudaErrorLaunchOutOfResources, 701, "a launch asks for too many resources")                              \
  X(cudaErrorLaunchTimeout, 702, "a launch timed out")                                                       \
  X(cudaErrorPeerAccessAlreadyEnabled, 704, "peer access is enabled already")                                \
  X(cudaErrorPeerAccessNotEnabled, 705, "peer access is not enabled")                                        \
  X(cudaErrorSetOnActiveProcess, 708, "the device is in use already")                                        \
  X(cudaErrorAssert, 710, "an assertion failed in a kernel")                                                 \
  X(cudaErrorHostMemoryAlreadyRegistered, 712, "the memory is registered already")                           \
  X(cudaErrorHostMemoryNotRegistered, 713, "the memory is not registered")                                   \
  X(cudaErrorMisalignedAddress, 716, "a kernel used a misaligned address")                                   \
  X(cudaErrorLaunchFailure, 719, "a kernel failed")                                                          \
  X(cudaErrorCooperativeLaunchTooLarge, 720, "a cooperative launch has too many blocks")                     \
  X(cudaErrorNotPermitted, 800, "operation not permitted")                                                   \
  X(cudaErrorNotSupported, 801, "operation not supported")                                                   \
  X(cudaErrorStreamCaptureUnsupported, 900, "the operation is not possible while a stream is captured")      \
  X(cudaErrorStreamCaptureInvalidated, 901, "an earlier error has ended the capture")                        \
  X(cudaErrorStreamCaptureUnjoined, 904, "a captured stream was not joined again")                           \
  X(cudaErrorStreamCaptureIsolation, 905, "a dependency crosses the border of a capture")                    \
  X(cudaErrorGraphExecUpdateFailure, 910, "the graph differs too much for an update")                        \
  X(cudaErrorUnknown, 999, "unknown error")
// clang-format on

#define FALX_CUDA_ENUMERATOR(name, number, meaning) name = number,
enum cudaError {
  FALX_CUDA_ERRORS(FALX_CUDA_ENUMERATOR)
  // Falx never returns these, but helper headers list them all.
  // clang-format off
  cudaErrorProfilerDisabled = 5, cudaErrorProfilerNotInitialized = 6, cudaErrorProfilerAlreadyStarted = 7,
  cudaErrorProfilerAlreadyStopped = 8, cudaErrorInvalidTextureBinding = 19, cudaErrorAddressOfConstant = 22,
  cudaErrorTextureFetchFailed = 23, cudaErrorTextureNotBound = 24, cudaErrorSynchronizationError = 25,
  cudaErrorInvalidFilterSetting = 26, cudaErrorInvalidNormSetting = 27, cudaErrorMixedDeviceExecution = 28,
  cudaErrorNotYetImplemented = 31, cudaErrorMemoryValueTooLarge = 32, cudaErrorStubLibrary = 34,
  cudaErrorCallRequiresNewerDriver = 36, cudaErrorInvalidSurface = 37, cudaErrorDuplicateVariableName = 43,
  cudaErrorDuplicateTextureName = 44, cudaErrorDuplicateSurfaceName = 45,
  cudaErrorIncompatibleDriverContext = 49, cudaErrorPriorLaunchFailure = 53,
  cudaErrorLaunchMaxDepthExceeded = 65, cudaErrorLaunchFileScopedTex = 66,
  cudaErrorLaunchFileScopedSurf = 67, cudaErrorSyncDepthExceeded = 68,
  cudaErrorLaunchPendingCountExceeded = 69, cudaErrorDeviceNotLicensed = 102,
  cudaErrorSoftwareValidityNotEstablished = 103, cudaErrorStartupFailure = 127,
  cudaErrorInvalidKernelImage = 200, cudaErrorDeviceUninitialized = 201,
  cudaErrorMapBufferObjectFailed = 205, cudaErrorUnmapBufferObjectFailed = 206,
  cudaErrorArrayIsMapped = 207, cudaErrorAlreadyMapped = 208, cudaErrorAlreadyAcquired = 210,
  cudaErrorNotMapped = 211, cudaErrorNotMappedAsArray = 212, cudaErrorNotMappedAsPointer = 213,
  cudaErrorECCUncorrectable = 214, cudaErrorDeviceAlreadyInUse = 216, cudaErrorInvalidPtx = 218,
  cudaErrorInvalidGraphicsContext = 219, cudaErrorNvlinkUncorrectable = 220,
  cudaErrorJitCompilerNotFound = 221, cudaErrorUnsupportedPtxVersion = 222,
  cudaErrorJitCompilationDisabled = 223, cudaErrorUnsupportedExecAffinity = 224,
  cudaErrorUnsupportedDevSideSync = 225, cudaErrorContained = 226, cudaErrorInvalidSource = 300,
  cudaErrorFileNotFound = 301, cudaErrorSharedObjectSymbolNotFound = 302,
  cudaErrorSharedObjectInitFailed = 303, cudaErrorOperatingSystem = 304, cudaErrorLossyQuery = 402,
  cudaErrorSymbolNotFound = 500, cudaErrorLaunchIncompatibleTexturing = 703,
  cudaErrorContextIsDestroyed = 709, cudaErrorTooManyPeers = 711, cudaErrorHardwareStackError = 714,
  cudaErrorIllegalInstruction = 715, cudaErrorInvalidAddressSpace = 717, cudaErrorInvalidPc = 718,
  cudaErrorTensorMemoryLeak = 721, cudaErrorSystemNotReady = 802, cudaErrorSystemDriverMismatch = 803,
  cudaErrorCompatNotSupportedOnDevice = 804, cudaErrorMpsConnectionFailed = 805,
  cudaErrorMpsRpcFailure = 806, cudaErrorMpsServerNotReady = 807, cudaErrorMpsMaxClientsReached = 808,
  cudaErrorMpsMaxConnectionsReached = 809, cudaErrorMpsClientTerminated = 810,
  cudaErrorCdpNotSupported = 811, cudaErrorCdpVersionMismatch = 812, cudaErrorStreamCaptureMerge = 902,
  cudaErrorStreamCaptureUnmatched = 903, cudaErrorStreamCaptureImplicit = 906, cudaErrorCapturedEvent = 907,
  cudaErrorStreamCaptureWrongThread = 908, cudaErrorTimeout = 909, cudaErrorExternalDevice = 911,
  cudaErrorInvalidClusterSize = 912, cudaErrorFunctionNotLoaded = 913, cudaErrorInvalidResourceType = 914,
  cudaErrorInvalidResourceConfiguration = 915,
  // clang-format on
};
#undef FALX_CUDA_ENUMERATOR

typedef enum cudaError cudaError_t; // NOLINT(modernize-use-using)

FALX_CUDA_API_BEGIN
FALX_CUDA_CALL(cudaGetLastError, void);
FALX_CUDA_CALL(cudaPeekAtLastError, void);
const char *FALX_CUDA_FUNCTION(cudaGetErrorName, cudaError_t error);
const char *FALX_CUDA_FUNCTION(cudaGetErrorString, cudaError_t error);
FALX_CUDA_API_END
