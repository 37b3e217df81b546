// The mock's entry points for modules, their functions and launches.
#include "machine.hpp"

#include <falx/abi/targets/nvptx.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>

using namespace mock_cuda;

namespace {

/// What a kernel may have without asking, and the limit on its static shared memory.
constexpr std::size_t default_shared_bytes = 48 << 10;

/// On the clock that counts work, an instruction takes a nanosecond and an access so many more.
constexpr std::uint64_t global_access_ns = 8, shared_access_ns = 2;

int resident_blocks(std::uint32_t threads, std::size_t shared_bytes) {
  return static_cast<int>(
      std::min<std::size_t>({32, 2048 / threads, max_shared_bytes / std::max<std::size_t>(shared_bytes, 1)}));
}

void write_error_log(const char *text, unsigned count, const jit_option *options, void *const *values) {
  const auto value_of = [&](jit_option wanted) {
    const jit_option *found = std::find(options, options + count, wanted);
    return found == options + count ? nullptr : values[found - options];
  };
  if (void *log = value_of(jit_option::error_log))
    std::snprintf(static_cast<char *>(log),
                  reinterpret_cast<std::size_t>(value_of(jit_option::error_log_bytes)), "%s", text);
}

error error_for(const ptx::fault &problem) {
  std::fprintf(stderr, "mock GPU: %s\n", problem.what());
  switch (problem.cause) {
  case ptx::fault::kind::unreadable:
    return invalid_ptx;
  case ptx::fault::kind::illegal_address:
    return illegal_address;
  case ptx::fault::kind::misaligned_address:
    return misaligned_address;
  case ptx::fault::kind::assertion:
    return failed_assertion;
  case ptx::fault::kind::trap:
    return launch_failed;
  default: // A GPU has no error for it, so no program may catch it.
    std::abort();
  }
}

std::string text_of(const ptx::extent &size) {
  return std::to_string(size[0]) + "x" + std::to_string(size[1]) + "x" + std::to_string(size[2]);
}

void execute(const ptx::launch &request) {
  try {
    const ptx::work done = ptx::run(request);
    state().work_ns += done.instructions + global_access_ns * (done.global_loads + done.global_stores) +
                       shared_access_ns * done.shared_accesses;
    add_to_log("launch " + request.code.name + " grid=" + text_of(request.grid) +
               " block=" + text_of(request.block) + " instructions=" + std::to_string(done.instructions) +
               " loads=" + std::to_string(done.global_loads) + " stores=" +
               std::to_string(done.global_stores) + " shared=" + std::to_string(done.shared_accesses));
  } catch (const ptx::fault &problem) {
    flush_printed_text();
    state().lost = status{error_for(problem)};
    throw refusal{state().lost};
  }
}

void enqueue_image(const image &code, void *closure, CUstream_st &stream) {
  if (code.closure_bytes > falx::abi::nvptx::largest_closure_parameter)
    return enqueue(stream, [&code, address = *static_cast<void **>(closure)] { code.run(address); });
  const auto *bytes = static_cast<const std::byte *>(closure);
  enqueue(stream, [&code, copy = std::vector(bytes, bytes + code.closure_bytes)] { code.run(copy.data()); });
}

void enqueue_ptx(const ptx::kernel &entry, const early_launch &call, void **parameters, CUstream_st &stream) {
  static const int seed = setting("MOCK_CUDA_SEED", 0);
  const std::uint32_t threads = call.block[0] * call.block[1] * call.block[2];
  require(threads <= entry.max_threads, "the block must be in the function's limit");
  require(std::reduce(entry.parameter_bytes.begin(), entry.parameter_bytes.end()) <= 4096,
          "the parameters may take 4 KiB together");
  ptx::launch request{.code = entry,
                      .grid = std::to_array(call.blocks),
                      .block = std::to_array(call.block),
                      .dynamic_shared_bytes = call.shared_bytes,
                      .parameters = {},
                      .starts_early = call.attribute_count != 0 && call.attributes->allowed != 0,
                      .resident_blocks =
                          std::size_t{multiprocessors} *
                          resident_blocks(threads, entry.static_shared_bytes + call.shared_bytes),
                      .seed = 7919U * seed + ++state().launches,
                      .find_image = find_image,
                      .find_memory = find_memory,
                      .print = [](std::string_view text) { state().printed_text += text; },
                      .stack_bytes = stream.context->stack_bytes,
                      .allocate = allocate_in_heap,
                      .free = free_in_heap};
  for (const std::size_t bytes : entry.parameter_bytes) {
    const auto *value = static_cast<const std::byte *>(*parameters++);
    request.parameters.emplace_back(value, value + bytes);
  }
  enqueue(stream, [request = std::move(request)] { execute(request); });
}

status launch(const char *name, const early_launch &shape, CUfunc_st *function, void **parameters,
              void **extra) {
  return call(name, needs::gpu, [&] {
    require(parameters && !extra, "the parameters come in one way");
    enqueue_launch(shape, *function, parameters);
  });
}

} // namespace

void mock_cuda::enqueue_launch(const early_launch &shape, const CUfunc_st &function, void **parameters) {
  CUstream_st &stream = stream_of(shape.stream);
  if (current_context() != function.context) // No violation: the runtime may try again.
    throw refusal{current_context() ? status::invalid_handle : status::invalid_context};
  require(stream.context == function.context, "the function and the stream must be of one context");
  require(shape.blocks[0] - 1 < 0x7fffffffU && shape.blocks[1] - 1 < 65535 && shape.blocks[2] - 1 < 65535,
          "the grid must be in its limits");
  require(std::uint64_t{shape.block[0]} * shape.block[1] * shape.block[2] - 1 < 1024 && shape.block[2] <= 64,
          "the block must be in its limits");
  require(shape.shared_bytes <= static_cast<unsigned>(function.max_shared_bytes),
          "shared memory must be allowed");
  flush_printed_text();
  if (function.code)
    enqueue_image(*function.code, parameters[0], stream);
  else
    enqueue_ptx(function.entry, shape, parameters, stream);
}

status cuModuleLoadDataEx(CUmod_st **module, const void *code, unsigned count, jit_option *options,
                          void **values) {
  return call(__func__, needs::context, [&] {
    flush_printed_text();
    const std::string_view text = static_cast<const char *>(code);
    if (text.starts_with("\177ELF"))
      throw refusal{status{no_binary_for_gpu}};
    CUmod_st loaded{current_context()};
    try {
      if (text == "mock")
        loaded.functions.push_back({current_context(), static_cast<const image *>(code)});
      else
        for (ptx::kernel &entry : ptx::load(text)) {
          if (entry.static_shared_bytes > default_shared_bytes)
            throw ptx::fault(ptx::fault::kind::unreadable, entry.name + " has too much static shared memory");
          add_to_log("entry " + entry.name);
          const auto room = static_cast<int>(default_shared_bytes - entry.static_shared_bytes);
          loaded.functions.push_back({current_context(), nullptr, std::move(entry), room});
        }
    } catch (const ptx::fault &problem) {
      write_error_log(problem.what(), count, options, values);
      add_to_log(std::string("violation ") + problem.what());
      throw refusal{status{error_for(problem)}};
    }
    state().modules.insert(*module = new CUmod_st(std::move(loaded)));
  });
}

status cuModuleUnload(CUmod_st *module) {
  return call(__func__, needs::context, [&] {
    flush_printed_text();
    require(state().modules.erase(module) == 1, "the module must be loaded");
    delete module;
  });
}

status cuModuleGetFunction(CUfunc_st **function, CUmod_st *module, const char *name) {
  return call(__func__, needs::context, [&] {
    require(state().modules.contains(module), "the module must be loaded");
    require(module->context == current_context(), "the module's context must be current");
    const auto found = std::ranges::find_if(
        module->functions, [&](const CUfunc_st &each) { return each.code || each.entry.name == name; });
    if (found == module->functions.end())
      throw refusal{status{not_found}};
    *function = &*found;
  });
}

status cuFuncGetAttribute(int *value, function_attribute attribute, CUfunc_st *function) {
  return call(__func__, needs::context, [&] {
    if (attribute == function_attribute::max_threads_per_block)
      *value = function->code ? 1024 : static_cast<int>(function->entry.max_threads);
    else if (attribute == function_attribute::static_shared_bytes)
      *value = static_cast<int>(function->entry.static_shared_bytes);
    else
      *value =
          attribute == function_attribute::stack_bytes ? static_cast<int>(function->entry.stack_bytes) : 0;
  });
}

status cuFuncSetAttribute(CUfunc_st *function, function_attribute attribute, int value) {
  return call(__func__, needs::context, [&] {
    require(attribute == function_attribute::max_dynamic_shared_bytes &&
                value + function->entry.static_shared_bytes <= max_shared_bytes,
            "only shared memory can be set, up to the device's limit");
    function->max_shared_bytes = value;
  });
}

status cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunc_st *function, int threads,
                                                   std::size_t shared_bytes) {
  return call(__func__, needs::context, [&] {
    require(threads > 0, "a block has threads");
    *blocks = resident_blocks(threads, function->entry.static_shared_bytes + shared_bytes);
  });
}

status cuLaunchKernel(CUfunc_st *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x,
                      unsigned y, unsigned z, unsigned shared_bytes, CUstream_st *stream, void **parameters,
                      void **extra) {
  return launch(__func__, {{grid_x, grid_y, grid_z}, {x, y, z}, shared_bytes, stream, nullptr, 0}, function,
                parameters, extra);
}

status cuLaunchKernelEx(const early_launch *shape, CUfunc_st *function, void **parameters, void **extra) {
  return launch(__func__, *shape, function, parameters, extra);
}

status cuLaunchCooperativeKernel(CUfunc_st *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                 unsigned x, unsigned y, unsigned z, unsigned shared_bytes,
                                 CUstream_st *stream, void **parameters) {
  const int resident =
      multiprocessors * resident_blocks(x * y * z, function->entry.static_shared_bytes + shared_bytes);
  if (std::uint64_t{grid_x} * grid_y * grid_z > static_cast<std::uint64_t>(resident))
    return call(__func__, needs::gpu, [] { require(false, "all blocks must be resident at once"); });
  return launch(__func__, {{grid_x, grid_y, grid_z}, {x, y, z}, shared_bytes, stream, nullptr, 0}, function,
                parameters, nullptr);
}
