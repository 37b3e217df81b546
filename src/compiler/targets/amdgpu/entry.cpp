// Makes an entry a kernel, whose parameters lie in constant memory. abi/gpu.hpp is the other side.
//
//   void @entry(ptr %closure, ptr %arguments)
//     becomes    amdgpu_kernel void @entry(ptr addrspace(4) byref([24 x i8]), ptr addrspace(4) byref(...))
//
// That changes the function's type, so it waits until the common steps are done. Before them the entry only
// gets attributes that tell the optimiser as much.
#include "targets/amdgpu/steps.hpp"

#include <falx/abi/targets/amdgpu.hpp>

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace falx::compiler::amdgpu {
namespace {

void mark_as_constant(Argument &parameter, std::uint64_t size, std::uint64_t alignment) {
  AttrBuilder attributes(parameter.getContext());
  attributes.addAttribute(Attribute::NoAlias).addDereferenceableAttr(size).addAlignmentAttr(alignment);
  parameter.addAttrs(attributes);
}

void lay_in_place(Argument &parameter, std::uint64_t size, std::uint64_t alignment) {
  AttrBuilder attributes(parameter.getContext());
  attributes.addByRefAttr(ArrayType::get(Type::getInt8Ty(parameter.getContext()), size));
  parameter.addAttrs(attributes.addAlignmentAttr(alignment));
}

} // namespace

/// The smaller the largest block, the more registers a thread may have.
void describe_entry(Function &entry, const kernel_info &info, ArrayRef<abi::fact> facts) {
  mark_as_constant(*entry.getArg(0), info.closure_size, info.closure_alignment);
  mark_as_constant(*entry.getArg(1), sizeof(abi::gpu_arguments), alignof(abi::gpu_arguments));
  unsigned threads = 1;
  for (unsigned axis = 0; axis < info.dimensions; ++axis)
    threads *= known_local_size(facts, axis);
  if (threads == 0)
    threads = info.kind == abi::kernel_kind::range ? abi::range_block_size : abi::max_group_size;
  entry.addFnAttr("amdgpu-flat-work-group-size", "1," + utostr(threads));
}

void make_kernel(Function &entry, const kernel_info &info, const variant &made) {
  IRBuilder<> builder(&entry.front().front());
  const bool has_closure_in_place = info.closure_size <= abi::amdgpu::largest_closure_parameter;
  Type *in_place = builder.getPtrTy(AMDGPUAS::CONSTANT_ADDRESS);
  Type *closure = has_closure_in_place ? in_place : builder.getPtrTy(AMDGPUAS::GLOBAL_ADDRESS);
  Function &kernel = *Function::Create(FunctionType::get(builder.getVoidTy(), {closure, in_place}, false),
                                       GlobalValue::ExternalLinkage, "", entry.getParent());
  kernel.takeName(&entry);
  kernel.setCallingConv(CallingConv::AMDGPU_KERNEL);
  kernel.setVisibility(GlobalValue::ProtectedVisibility);
  kernel.addFnAttrs(AttrBuilder(entry.getContext(), entry.getAttributes().getFnAttrs()));
  kernel.setSubprogram(entry.getSubprogram());
  if (has_closure_in_place)
    lay_in_place(*kernel.getArg(0), info.closure_size, info.closure_alignment);
  lay_in_place(*kernel.getArg(1), abi::used_argument_bytes(made.layout.divisor_count, info.globals.size()),
               alignof(abi::gpu_arguments));

  kernel.splice(kernel.end(), &entry);
  for (auto [old, parameter] : zip(entry.args(), kernel.args()))
    old.replaceAllUsesWith(builder.CreateAddrSpaceCast(&parameter, old.getType()));
  entry.eraseFromParent();
}

/// The optimiser has noted which of the hardware's inputs each function can do without, and code has been
/// added since.
void forget_unused_inputs(Module &module) {
  for (Function &function : module)
    for (const Attribute &note : function.getAttributes().getFnAttrs())
      if (note.isStringAttribute() && note.getKindAsString().starts_with("amdgpu-no-"))
        function.removeFnAttr(note.getKindAsString());
}

} // namespace falx::compiler::amdgpu
