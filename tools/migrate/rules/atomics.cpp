// Atomic functions, in each of their three scopes.
#include "migrate/rules/rule.hpp"

namespace falx::migrate {
namespace {

/// Those that name an order and, unless it is the system, a scope.
void add_built_in_atomics(rule_table &table) {
  table.rename("__NV_ATOMIC_RELAXED", "sycl::memory_order::relaxed");
  table.rename("__NV_ATOMIC_CONSUME __NV_ATOMIC_ACQUIRE", "sycl::memory_order::acquire");
  table.rename("__NV_ATOMIC_RELEASE", "sycl::memory_order::release");
  table.rename("__NV_ATOMIC_ACQ_REL", "sycl::memory_order::acq_rel");
  table.rename("__NV_ATOMIC_SEQ_CST", "sycl::memory_order::seq_cst");
  table.rename("__NV_THREAD_SCOPE_THREAD __NV_THREAD_SCOPE_BLOCK", "sycl::memory_scope::work_group");
  table.rename("__NV_THREAD_SCOPE_CLUSTER __NV_THREAD_SCOPE_DEVICE", "sycl::memory_scope::device");
  table.rename("__NV_THREAD_SCOPE_SYSTEM", "sycl::memory_scope::system");

  const std::string object = "cu::atomic<sycl::memory_scope::system>($0)";
  table.rewrite("__nv_atomic_load_n", object + ".load($1, $2?)");
  table.rewrite("__nv_atomic_store_n", object + ".store($1, $2, $3?)");
  table.rewrite("__nv_atomic_exchange_n", object + ".exchange($1, $2, $3?)");
  table.rewrite("__nv_atomic_compare_exchange_n", object + ".compare_exchange_strong(*%1, $2, $4, $5, $6?)");
  for (const std::string name : {"add", "sub", "min", "max", "and", "or", "xor"})
    table.rewrite("__nv_atomic_" + name + " __nv_atomic_fetch_" + name,
                  object + ".fetch_" + name + "($1, $2, $3?)");
  table.rename("__nv_atomic_thread_fence", "cu::fence");
}

} // namespace

void add_atomics(rule_table &table) {
  table.use_part("atomics");
  add_built_in_atomics(table);
  for (const auto &[suffix, scope] : {std::pair<std::string, std::string>{"", ""},
                                      {"_block", "<sycl::memory_scope::work_group>"},
                                      {"_system", "<sycl::memory_scope::system>"}}) {
    const std::string object = "cu::atomic" + scope + "($0)";
    table.rewrite("atomicAdd" + suffix, object + ".fetch_add($1)");
    table.rewrite("atomicSub" + suffix, object + ".fetch_sub($1)");
    table.rewrite("atomicMin" + suffix, object + ".fetch_min($1)");
    table.rewrite("atomicMax" + suffix, object + ".fetch_max($1)");
    table.rewrite("atomicAnd" + suffix, object + ".fetch_and($1)");
    table.rewrite("atomicOr" + suffix, object + ".fetch_or($1)");
    table.rewrite("atomicXor" + suffix, object + ".fetch_xor($1)");
    table.rewrite("atomicExch" + suffix, object + ".exchange($1)");
    table.rename("atomicCAS" + suffix, "cu::compare_exchange" + scope);
    table.rename("atomicInc" + suffix, "cu::increment_wrapping" + scope);
    table.rename("atomicDec" + suffix, "cu::decrement_wrapping" + scope);
  }
}

} // namespace falx::migrate
