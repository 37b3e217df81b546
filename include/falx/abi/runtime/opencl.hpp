// OpenCL's objects behind SYCL's, and SYCL's over the user's, where that differs from runtime/interop.hpp.
// An object of another backend throws `errc::backend_mismatch`.
#pragma once

#include <falx/abi/runtime/bundles.hpp>
#include <falx/abi/runtime/interop.hpp>

// As in <CL/cl.h>, which need not be installed.
// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
struct _cl_platform_id;
struct _cl_device_id;
struct _cl_context;
struct _cl_command_queue;
struct _cl_event;
struct _cl_mem;
struct _cl_program;
struct _cl_kernel;
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

namespace falx::runtime {

// The caller gets one reference to each.

FALX_EXPORT _cl_platform_id *opencl_object(platform_state &platform);
FALX_EXPORT _cl_device_id *opencl_object(device_state &device);
FALX_EXPORT _cl_context *opencl_object(context_state &context);
FALX_EXPORT _cl_command_queue *opencl_object(queue_state &queue);
FALX_EXPORT list<_cl_event *> opencl_object(event_state &event);
FALX_EXPORT list<_cl_program *> opencl_object(bundle &kernels);
FALX_EXPORT _cl_kernel *opencl_object(bundle &kernels, abi::kernel_descriptor &kernel);
/// It is valid until the host task ends, and the caller gets no reference.
FALX_EXPORT _cl_mem *opencl_object(command &running, const requirement &need);

// Each takes its own references.

FALX_EXPORT platform_state &over_opencl(_cl_platform_id *platform);
FALX_EXPORT handle<context_state> over_opencl(_cl_context *context, handle<error_handler> on_error);
/// The caller gets one reference.
FALX_EXPORT event_state *over_opencl(view<_cl_event *> events, context_state &context);
/// Waits for `available`, and copies the contents. They are back there when the buffer is destroyed.
FALX_EXPORT handle<storage> over_opencl(_cl_mem *memory, std::size_t element_bytes, context_state &context,
                                        event_state &available);
/// An executable bundle of `kernels` and of all those of `programs`, which are built if they are not yet. A
/// failure of the driver is of the kind `failure`.
FALX_EXPORT handle<bundle> over_opencl(view<_cl_program *> programs, view<_cl_kernel *> kernels,
                                       context_state &context, view<device_state *> devices,
                                       sycl::errc failure);

enum class opencl_type : int { context, queue, event, memory, program, kernel, device };
FALX_EXPORT std::uint32_t opencl_reference_count(opencl_type type, void *object);
FALX_EXPORT bool opencl_has_extension(platform_state &platform, const char *name);

} // namespace falx::runtime
