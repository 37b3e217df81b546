// Buffers. Falx keeps its own in memory that pointers can reach, so one of the user's is copied in and out.
#include "backends/opencl/interop/devices.hpp"
#include "core/schedule/command.hpp"

namespace falx::runtime {

cl_mem opencl_object(command &running, const requirement &need) {
  void *start = native_memory(sycl::backend::opencl, running, need);
  return opencl::backend_of(running.line->owner()).lend_buffer(start, need.bytes);
}

handle<storage> over_opencl(cl_mem memory, std::size_t element_bytes, context_state &context,
                            event_state &available) {
  using namespace opencl;
  const opencl_device &device = opencl::backend_of(context);
  check_context(query<cl_context>(cl.GetMemObjectInfo, memory, CL_MEM_CONTEXT), context, "cl_mem");
  const std::size_t bytes =
      query<std::size_t>(cl.GetMemObjectInfo, memory, CL_MEM_SIZE) / element_bytes * element_bytes;
  const owned<cl_command_queue> queue = create("creating a queue", cl.CreateCommandQueueWithProperties,
                                               device.home->handle(), device.id, nullptr);
  std::vector<std::byte> contents(bytes);
  void *start = contents.data();
  available.wait();
  check(cl.EnqueueReadBuffer(queue.get(), memory, CL_TRUE, 0, bytes, start, 0, nullptr, nullptr),
        "reading a cl_mem");

  handle<storage> made = make_storage(bytes, spirv::device::alignment,
                                      {start, host_data::read_only, keep(std::move(contents))}, {});
  // A blocking write would promise only that it has read its source.
  const auto write_back = [queue, bytes, users = owned<cl_mem>(memory)](const void *last) {
    constexpr std::string_view doing = "writing a cl_mem back";
    cl_event done = nullptr;
    check(cl.EnqueueWriteBuffer(queue.get(), users.get(), CL_FALSE, 0, bytes, last, 0, nullptr, &done),
          doing);
    const owned<cl_event> owner(done, /*add_ref=*/false);
    check(cl.WaitForEvents(1, &done), doing);
  };
  set_final_data(*made, make_callback<const void *>(write_back));
  return made;
}

} // namespace falx::runtime
