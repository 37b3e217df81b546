// A context, both kinds of queue, an event, memory and a module of the user's, beside Falx's own. The mock
// ends the process if one of them is destroyed too early, or is left in a pool or a module that is destroyed.
//
// RUN: falx++ --falx-targets=spirv %s -lze_loader -o %t
// RUN: spirv-as %S/Inputs/add.spvasm --target-env spv1.2 -o %t.spv
// RUN: on-mock-level-zero %t %t.spv
//
// RUN: on-mock-level-zero env FALX_DEVICE= ONEAPI_DEVICE_SELECTOR=level_zero:gpu falx-info | FileCheck %s
// RUN: env ZE_ENABLE_ALT_DRIVERS=%t.absent falx-info | FileCheck %s --check-prefix=NONE
// CHECK: level_zero {{.*}} never run on real hardware
// CHECK: Mock Level Zero GPU
// NONE: level_zero: the loader finds no driver
#include <level_zero/ze_api.h>
#include <sycl/sycl.hpp>

#include <cassert>
#include <fstream>
#include <iterator>

namespace {

constexpr auto zero = sycl::backend::ext_oneapi_level_zero;
using sycl::ext::oneapi::level_zero::ownership;
namespace images = sycl::ext::oneapi::experimental;

constexpr ze_command_queue_desc_t engine{ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC, nullptr, 1};

template <class Handle, class Function, class... Arguments>
Handle make(Function function, Arguments... arguments) {
  Handle made{};
  const ze_result_t result = function(arguments..., &made);
  assert(result == ZE_RESULT_SUCCESS);
  return made;
}

template <class Action> bool throws(sycl::errc expected, Action action) try {
  action();
  return false;
} catch (const sycl::exception &error) {
  return error.code() == expected;
}

void use_falxs_own(const sycl::device &device) {
  sycl::queue queue(device);
  const sycl::context context = queue.get_context();
  assert(sycl::make_device<zero>(sycl::get_native<zero>(device)) == device);
  assert(sycl::make_platform<zero>(sycl::get_native<zero>(device.get_platform())) == device.get_platform());

  int *numbers = sycl::malloc_shared<int>(2, queue);
  const sycl::event first = queue.single_task<class writes>([=] { numbers[0] = 5; });
  zeCommandListAppendMemoryCopy(std::get<ze_command_list_handle_t>(sycl::get_native<zero>(queue)),
                                numbers + 1, numbers, sizeof(int), nullptr, 0, nullptr);
  sycl::make_queue<zero>({sycl::get_native<zero>(queue), device},
                         sycl::make_context<zero>({sycl::get_native<zero>(context), {device}}));
  queue.wait();
  assert(numbers[1] == 5 && zeEventQueryStatus(sycl::get_native<zero>(first)) == ZE_RESULT_SUCCESS);

  const auto own = sycl::get_kernel_bundle<writes, sycl::bundle_state::executable>(context);
  assert(sycl::get_native<zero>(own).size() == 1 && sycl::get_native<zero>(own.get_kernel<writes>()));
  assert(throws(sycl::errc::invalid, [&] { sycl::make_buffer<zero, int>({numbers}, context); }));
  assert(throws(sycl::errc::backend_mismatch, [&] { sycl::get_native<sycl::backend::opencl>(queue); }));
  sycl::free(numbers, queue);
}

sycl::kernel import_kernel(const sycl::context &context, ze_module_handle_t module) {
  const auto bundle =
      sycl::make_kernel_bundle<zero, sycl::bundle_state::executable>({module, ownership::keep}, context);
  assert(sycl::get_native<zero>(bundle) == std::vector{module} && bundle.get_kernel_ids().size() == 1);
  const ze_kernel_desc_t wanted{ZE_STRUCTURE_TYPE_KERNEL_DESC, nullptr, 0, "add"};
  auto *native = make<ze_kernel_handle_t>(zeKernelCreate, module, &wanted);
  const sycl::kernel add = sycl::make_kernel<zero>({bundle, native}, context);
  assert(sycl::get_native<zero>(add) == native && add.get_info<sycl::info::kernel::num_args>() == 2);
  return add;
}

/// Each of the three steps needs the one before.
void compute(sycl::queue queue, ze_module_handle_t module, ze_event_handle_t go, int *memory) {
  const sycl::context context = queue.get_context();
  const sycl::kernel add = import_kernel(context, module);
  const sycl::event gate = sycl::make_event<zero>({go}, context);
  assert(sycl::get_native<zero>(gate) == go);
  sycl::buffer<int> numbers = sycl::make_buffer<zero, int>({memory, ownership::keep}, context);
  const sycl::event added = queue.submit([&](sycl::handler &cgh) {
    cgh.depends_on(gate);
    cgh.set_args(sycl::accessor(numbers, cgh), 10);
    cgh.parallel_for(numbers.get_range(), add);
  });
  assert(added.get_info<sycl::info::event::command_execution_status>() !=
         sycl::info::event_command_status::complete);
  zeEventHostSignal(go);
  queue.submit([&](sycl::handler &cgh) {
    const sycl::accessor all(numbers, cgh);
    cgh.host_task(
        [=](sycl::interop_handle native) { ++*static_cast<int *>(native.get_native_mem<zero>(all)); });
  });
  queue.submit([&](sycl::handler &cgh) {
    const sycl::accessor all(numbers, cgh);
    cgh.parallel_for(8, [=](std::size_t i) { all[i] *= 2; });
  });
  sycl::event::wait({gate, added});
  assert(added.get_profiling_info<sycl::info::event_profiling::command_end>() != 0);
}

void copy_through_an_image(sycl::queue queue) {
  const images::image_descriptor shape(sycl::range<1>(4), 1, sycl::image_channel_type::fp32);
  const images::image_mem memory(shape, queue);
  const float in[4] = {1, 2, 3, 4};
  queue.ext_oneapi_copy(in, memory.get_handle(), shape).wait_and_throw();
  auto image = images::create_image(memory, shape, queue);
  auto *out = sycl::malloc_shared<float>(1, queue);
  queue.single_task([=] { *out = images::fetch_image<float>(image, 3); }).wait_and_throw();
  assert(*out == 4);
  images::destroy_image_handle(image, queue);
  sycl::free(out, queue);
}

void use_the_users(const sycl::device &device, const std::vector<std::uint8_t> &code, bool is_immediate) {
  ze_device_handle_t id = sycl::get_native<zero>(device);
  const ze_context_desc_t plain{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  auto *own =
      make<ze_context_handle_t>(zeContextCreate, sycl::get_native<zero>(device.get_platform()), &plain);
  const ze_module_desc_t source{ZE_STRUCTURE_TYPE_MODULE_DESC, nullptr, ZE_MODULE_FORMAT_IL_SPIRV,
                                code.size(), code.data()};
  ze_module_handle_t module = nullptr;
  zeModuleCreate(own, id, &source, &module, nullptr);
  const ze_event_pool_desc_t one{ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr, ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                                 1};
  auto *pool = make<ze_event_pool_handle_t>(zeEventPoolCreate, own, &one, 1, &id);
  const ze_event_desc_t first{ZE_STRUCTURE_TYPE_EVENT_DESC};
  const ze_host_mem_alloc_desc_t on_host{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
  int *memory = static_cast<int *>(make<void *>(zeMemAllocHost, own, &on_host, 8 * sizeof(int), 0));
  std::iota(memory, memory + 8, 1);
  {
    const sycl::context context = sycl::make_context<zero>({own, {device}, ownership::keep});
    sycl::backend_return_t<zero, sycl::queue> line;
    if (is_immediate)
      line = make<ze_command_list_handle_t>(zeCommandListCreateImmediate, own, id, &engine);
    else
      line = make<ze_command_queue_handle_t>(zeCommandQueueCreate, own, id, &engine);
    const sycl::queue queue = sycl::make_queue<zero>(
        {line, device, ownership::transfer, sycl::property::queue::enable_profiling()}, context);
    assert(sycl::get_native<zero>(context) == own && sycl::get_native<zero>(queue) == line &&
           queue.get_device() == device);
    compute(queue, module, make<ze_event_handle_t>(zeEventCreate, pool, &first), memory);
    assert(memory[0] == 24 && memory[1] == 24 && memory[7] == 36);
    copy_through_an_image(queue);

    sycl::make_buffer<zero, int>({memory}, context);
    assert(throws(sycl::errc::invalid,
                  [&] { sycl::make_buffer<zero, int>({memory}, context); })); // It has been freed.
  }
  zeModuleDestroy(module);
  zeEventPoolDestroy(pool);
  zeContextDestroy(own);
}

} // namespace

int main(int, char **argv) {
  std::ifstream file(argv[1], std::ios::binary);
  const std::vector<std::uint8_t> code(std::istreambuf_iterator<char>(file), {});
  const sycl::device device(sycl::gpu_selector_v);
  use_falxs_own(device);
  use_the_users(device, code, true);
  use_the_users(device, code, false);
}
