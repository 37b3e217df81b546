// Each function is made fit for a device as it is copied, so that host-only code is never followed:
//
//   if (!primitive::in_image()) release(owner);    is deleted;
//   invoke @f() ... landingpad                     becomes a call, since nothing unwinds;
//   std::__throw_out_of_range(...)                 becomes a trap;
//   falx::primitive::barrier()                     becomes @falx.barrier();
//   sqrtf(x), which may write errno                becomes @llvm.sqrt.f32(x).
#include "extract/adapt/device_module.hpp"

#include "extract/adapt/instrumentation.hpp"
#include "extract/adapt/strict_math.hpp"
#include "extract/adapt/x86_vectors.hpp"
#include "extract/host/names.hpp"
#include "kernel/c_library.hpp"
#include "kernel/inline_ptx.hpp"
#include "kernel/kernel.hpp"
#include "kernel/primitive.hpp"
#include "support/copy.hpp"
#include "support/library.hpp"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

/// Whether this is how the standard library gives up.
bool aborts(StringRef name) {
  if (name.consume_front("_ZSt") || name.consume_front("_ZNSt3__1")) {
    name = name.ltrim("0123456789");
    return name.starts_with("__throw_") || name.starts_with("terminate") ||
           name.starts_with("__glibcxx_assert_fail") || name.starts_with("__libcpp_verbose_abort");
  }
  return name == "abort" || name == "__clang_call_terminate";
}

bool is_device_definition(const GlobalObject &original) {
  // A virtual table would bring in every virtual function, and with them much of the host program.
  if (const auto *variable = dyn_cast<GlobalVariable>(&original))
    return variable->isConstant() && !variable->getName().starts_with("_ZT");
  return !is_atomic_primitive(original) && primitive_name(original) != "device_global" &&
         primitive_name(original) != "global_offset";
}

void replace(CallInst &call, Value *replacement) {
  if (!call.getType()->isVoidTy())
    call.replaceAllUsesWith(replacement);
  call.eraseFromParent();
}

/// Kernels cannot read errno, so a math function is as pure as its arguments allow.
void make_pure(CallInst &call) {
  const bool writes = any_of(call.args(), [](const Use &use) { return use->getType()->isPointerTy(); });
  const MemoryEffects effects = writes ? MemoryEffects::argMemOnly() : MemoryEffects::none();
  Function &callee = *call.getCalledFunction();
  callee.setMemoryEffects(effects);
  callee.setWillReturn();
  call.setMemoryEffects(effects);
}

void adapt_math_call(CallInst &call, const math_function &function) {
  if (!function.exact)
    return make_pure(call);
  const SmallVector<Value *> arguments(call.args());
  replace(call, IRBuilder<>(&call).CreateIntrinsic(function.exact, call.getType(), arguments, &call));
}

void adapt_printf(CallInst &call, unsigned format_index) {
  IRBuilder<> builder(&call);
  const FunctionCallee plain = call.getModule()->getOrInsertFunction(
      "printf", FunctionType::get(builder.getInt32Ty(), builder.getPtrTy(), /*isVarArg=*/true));
  CallInst *adapted = builder.CreateCall(plain, SmallVector<Value *>(drop_begin(call.args(), format_index)));
  adapted->addFnAttr(Attribute::NoBuiltin); // Or it would become `puts`.
  replace(call, adapted);
}

/// These are calls and not intrinsics under `-fno-builtin` or `_FORTIFY_SOURCE`. Returns whether `call` was
/// one.
bool adapt_memory_call(CallInst &call, StringRef name) {
  if (name.consume_front("__") && !name.consume_back("_chk"))
    return false;
  if ((name != "memcpy" && name != "memmove" && name != "memset") || call.arg_size() < 3)
    return false;
  IRBuilder<> builder(&call);
  Value *to = call.getArgOperand(0), *from = call.getArgOperand(1), *bytes = call.getArgOperand(2);
  if (name == "memcpy")
    builder.CreateMemCpy(to, {}, from, {}, bytes);
  else if (name == "memmove")
    builder.CreateMemMove(to, {}, from, {}, bytes);
  else
    builder.CreateMemSet(to, builder.CreateTrunc(from, builder.getInt8Ty()), bytes, {});
  replace(call, to);
  return true;
}

void adapt_call(CallInst &call) {
  if (is_inline_ptx(call)) // It may be a barrier or a shuffle.
    call.setConvergent();
  const Function *callee = call.getCalledFunction();
  if (!callee || adapt_memory_call(call, callee->getName()))
    return;
  const StringRef name = callee->getName();
  const StringRef primitive_called = primitive_name(*callee);
  IRBuilder<> builder(&call);
  if (primitive_called == "in_image") {
    replaceAndRecursivelySimplify(&call, builder.getTrue());
    if (call.getParent())
      call.eraseFromParent();
  } else if (const std::optional<primitive> which = primitive_named(primitive_called)) {
    const SmallVector<Value *> arguments(call.args());
    replace(call, builder.CreateCall(declare(*call.getModule(), *which, call.getType()), arguments));
  } else if (primitive_called == "attribute") {
    call.eraseFromParent();
  } else if (aborts(name)) {
    replace(call, builder.CreateIntrinsic(Intrinsic::trap, {}));
  } else if (name == "printf" || name == "__printf_chk") {
    adapt_printf(call, name == "printf" ? 0 : 1);
  } else if (!math_primitive_name(*callee).empty()) {
    make_pure(call);
  } else if (const math_function *function = find_math_function(name); function && callee->isDeclaration()) {
    adapt_math_call(call, *function);
  }
}

void set_device_attributes(Function &function) {
  function.setDoesNotThrow();
  if (!math_primitive_name(function).empty())
    return function.addFnAttr(Attribute::NoInline);
  function.addFnAttr(Attribute::AlwaysInline);
  // The host compiler does not know that a barrier hides in some call, and would duplicate it.
  function.setConvergent();
}

void adapt_function(Function &function, bool contract) {
  for (BasicBlock &block : function)
    if (auto *invoke = dyn_cast<InvokeInst>(block.getTerminator()))
      changeToCall(invoke);
  remove_instrumentation(function);
  remove_float_constraints(function);
  set_device_attributes(function);
  lower_x86_vectors(function);

  SmallVector<WeakVH> calls;
  for (Instruction &instruction : instructions(function)) {
    if (auto *call = dyn_cast<CallInst>(&instruction)) {
      call->removeFnAttr(Attribute::NoInline);
      call->removeFnAttr(Attribute::NoBuiltin);
      calls.emplace_back(call);
    } else if (contract && isa<BinaryOperator>(instruction) && isa<FPMathOperator>(instruction)) {
      instruction.setHasAllowContract(true); // As nvcc does, and across statements.
    }
  }
  for (const WeakVH &call : calls)
    if (call)
      adapt_call(*cast<CallInst>(call));
  removeUnreachableBlocks(function);
  function.setPersonalityFn(nullptr);
}

bool may_be_in_support_library(const Function &function) {
  const StringRef name = function.getName();
  return function.isDeclaration() && !function.use_empty() && !name.contains('.') &&
         !name.starts_with("_Z") && !find_math_function(name) && !prints(name);
}

void link_support_library(Module &device, const options &settings) {
  if (settings.devicelib.empty() || none_of(device, may_be_in_support_library))
    return;
  link_library(device, settings.devicelib + "/support.bc");
  for (Function &function : device)
    if (!function.isDeclaration() && function.hasFnAttribute("target-cpu"))
      adapt_function(function, /*contract=*/false); // Its algorithms rely on how each product rounds.
}

} // namespace

std::unique_ptr<Module> copy_device_code(ArrayRef<Function *> roots, const annotations &annotated,
                                         const options &settings) {
  const auto adapt = [&](Function &function) {
    adapt_function(function,
                   settings.enabled("contraction") && !annotated.uncontracted.contains(function.getName()));
  };
  std::unique_ptr<Module> device = copy_reachable(roots, {is_device_definition, adapt});
  link_support_library(*device, settings);

  for (Function &function : *device)
    if (const StringRef name = math_primitive_name(function); !name.empty())
      function.setName(math_primitive_prefix + name.str() + ".f" +
                       Twine(function.getArg(0)->getType()->getScalarSizeInBits()));
  for (const Function *external : annotated.external)
    if (Function *copied = device->getFunction(external->getName()))
      copied->addFnAttr(external_attribute);
  return device;
}

} // namespace falx::compiler::extract
