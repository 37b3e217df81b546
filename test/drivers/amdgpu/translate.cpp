// Compiles a kernel's IR for the host. Its instructions stay as they are. Each of AMD's intrinsics becomes a
// call of its stand-in, each access gets a check, and the loops in which lanes could notice each other get
// meetings.
#include "host_code.hpp"

#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/ExecutionEngine/MCJIT.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/DynamicLibrary.h>
#include <llvm/TargetParser/Host.h>

namespace amdgpu {
namespace {

using namespace llvm;

constexpr unsigned shared_space = 3;

const stand_in *find_stand_in(StringRef name) {
  static const stand_ins &known = *[] {
    auto *all = new stand_ins(wave_stand_ins());
    all->merge(library_stand_ins());
    return all;
  }();
  auto found = known.find(name);
  if (found == known.end())
    found = known.find(name.rsplit('.').first);
  return found == known.end() ? nullptr : &found->second;
}

const stand_in *stand_in_for(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  const StringRef name = call ? call->getCalledOperand()->getName() : "";
  const stand_in *found = find_stand_in(name);
  if (!found && name.starts_with("llvm.amdgcn."))
    fault("the mock does not know " + name.str());
  return found;
}

Value *call_stand_in(IRBuilder<> &builder, const stand_in &callee, ArrayRef<Value *> operands, Type *result) {
  const auto as_integer = [&](Type *type) {
    return builder.getIntNTy(type->isPointerTy() ? 64 : type->getPrimitiveSizeInBits());
  };
  SmallVector<Value *> words;
  for (Value *operand : operands)
    words.push_back(builder.CreateZExt(
        builder.CreateBitOrPointerCast(operand, as_integer(operand->getType())), builder.getInt64Ty()));
  auto *type =
      FunctionType::get(builder.getInt64Ty(), SmallVector<Type *>(words.size(), builder.getInt64Ty()), false);
  Value *bits = builder.CreateCall(
      type, builder.CreateIntToPtr(builder.getInt64(callee.address), builder.getPtrTy()), words);
  return result->isVoidTy()
             ? nullptr
             : builder.CreateBitOrPointerCast(builder.CreateTrunc(bits, as_integer(result)), result);
}

void check_access(Instruction &access, Value *address, Value *bytes, MaybeAlign alignment) {
  IRBuilder<> builder(&access);
  call_stand_in(builder, *find_stand_in("mock.check"),
                {address, bytes, builder.getInt64(alignment.valueOrOne().value()),
                 builder.getInt32(address->getType()->getPointerAddressSpace())},
                builder.getVoidTy());
}

void check_accesses(Instruction &access) {
  const auto check = [&](Value *address, Align alignment) {
    const std::uint64_t bytes = access.getDataLayout().getTypeStoreSize(access.getAccessType());
    check_access(access, address, IRBuilder<>(&access).getInt64(bytes), alignment);
  };
  if (isa<LoadInst, StoreInst>(access))
    check(getLoadStorePointerOperand(&access), getLoadStoreAlignment(&access));
  else if (auto *update = dyn_cast<AtomicRMWInst>(&access))
    check(update->getPointerOperand(), update->getAlign());
  else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&access))
    check(exchange->getPointerOperand(), exchange->getAlign());
  if (auto *bulk = dyn_cast<MemIntrinsic>(&access))
    check_access(access, bulk->getRawDest(), bulk->getLength(), bulk->getDestAlign());
  if (auto *copy = dyn_cast<MemTransferInst>(&access))
    check_access(access, copy->getRawSource(), copy->getLength(), copy->getSourceAlign());
}

/// Lanes that have parted must meet again as early as they can. So the meetings are numbered in an order in
/// which each block follows its predecessors and each loop is unbroken, and a wave always holds the lowest
/// next.
class function_translator {
public:
  function_translator(Function &function, std::uint64_t &last_place)
      : dominators_(function), loops_(dominators_), order_(&function), last_place_(last_place) {}

  void run() {
    for (const Loop *loop : loops_.getLoopsInPreorder())
      add_meetings(*loop);
    translate_blocks_of(nullptr);
  }

private:
  void add_meetings(const Loop &loop) {
    const auto shows_order = [](const Instruction &each) {
      const stand_in *callee = stand_in_for(each);
      return (callee && callee->meets) ||
             (each.mayReadFromMemory() && (each.isAtomic() || each.isVolatile()));
    };
    if (none_of(loop.blocks(), [&](const BasicBlock *block) { return any_of(*block, shows_order); }))
      return;
    const FunctionCallee meet = loop.getHeader()->getModule()->getOrInsertFunction(
        "mock.meet", Type::getVoidTy(loop.getHeader()->getContext()));
    IRBuilder<>(loop.getLoopLatch()->getTerminator()).CreateCall(meet);
    SmallVector<BasicBlock *> exits;
    loop.getUniqueExitBlocks(exits);
    for (BasicBlock *exit : exits)
      IRBuilder<>(exit, exit->getFirstInsertionPt()).CreateCall(meet);
  }

  void translate_blocks_of(const Loop *outer) {
    for (BasicBlock *block : order_)
      if (const Loop *loop = loops_.getLoopFor(block); loop == outer)
        for (Instruction &instruction : make_early_inc_range(*block))
          translate_instruction(instruction);
      else if (loop && loop->getHeader() == block && loop->getParentLoop() == outer)
        translate_blocks_of(loop);
  }

  void translate_instruction(Instruction &instruction) {
    check_accesses(instruction);
    const stand_in *callee = stand_in_for(instruction);
    if (!callee)
      return;
    IRBuilder<> builder(&instruction);
    SmallVector<Value *> operands;
    if (callee->meets)
      operands.push_back(builder.getInt64(++last_place_));
    append_range(operands, cast<CallBase>(instruction).args());
    if (Value *result = call_stand_in(builder, *callee, operands, instruction.getType()))
      instruction.replaceAllUsesWith(result);
    instruction.eraseFromParent();
  }

  DominatorTree dominators_;
  LoopInfo loops_;
  ReversePostOrderTraversal<Function *> order_;
  std::uint64_t &last_place_;
};

/// Returns their size. The array that the launch sizes has none, and comes last.
std::uint32_t place_shared_variables(Module &module) {
  SmallVector<GlobalVariable *> variables;
  for (GlobalVariable &variable : module.globals())
    if (variable.getAddressSpace() == shared_space)
      variables.insert(variable.isDeclaration() ? variables.end() : variables.begin(), &variable);
  std::uint64_t end = 0;
  for (GlobalVariable *variable : variables) {
    const std::uint64_t start = alignTo(end, variable->getAlign().valueOrOne());
    end = start + module.getDataLayout().getTypeAllocSize(variable->getValueType());
    convertUsersOfConstantsToInstructions(variable);
    for (Use &use : make_early_inc_range(variable->uses())) {
      IRBuilder<> builder(&cast<Instruction>(use.getUser())->getFunction()->front().front());
      use = call_stand_in(builder, *find_stand_in("mock.shared_address"), builder.getInt64(start),
                          variable->getType());
    }
    variable->eraseFromParent();
  }
  return end;
}

/// Leaves the kernel and what it reaches, with regular loops.
void isolate(Module &module, Function &entry) {
  StripDebugInfo(module);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.setAttributes({});
    function.addFnAttr("frame-pointer", "all"); // For counting the frames.
    function.setLinkage(&function == &entry ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage);
    if (find_stand_in(function.getName()))
      function.deleteBody();
  }
  entry.setCallingConv(CallingConv::C);
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  cantFail(unwrap(LLVMRunPasses(
      wrap(&module), "globaldce,function(unreachableblockelim,lower-switch,fix-irreducible,loop-simplify)",
      nullptr, options)));
  LLVMDisposePassBuilderOptions(options);
}

/// The host's own libraries may be too old to have it. The result is in the low half of a vector register.
float round_to_bfloat(float value) {
  APFloat rounded(value);
  bool is_inexact = false;
  rounded.convert(APFloat::BFloat(), APFloat::rmNearestTiesToEven, &is_inexact);
  return std::bit_cast<float>(static_cast<std::uint32_t>(rounded.bitcastToAPInt().getZExtValue()));
}

ExecutionEngine &compile(std::unique_ptr<Module> module) {
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  sys::DynamicLibrary::AddSymbol("__truncsfbf2", reinterpret_cast<void *>(round_to_bfloat));
  module->setTargetTriple(Triple(sys::getProcessTriple()));
  module->setDataLayout("");
  std::string problem;
  ExecutionEngine *engine = EngineBuilder(std::move(module))
                                .setEngineKind(EngineKind::JIT)
                                .setMCPU("x86-64-v3")
                                .setOptLevel(CodeGenOptLevel::None)
                                .setVerifyModules(false)
                                .setErrorStr(&problem)
                                .create();
  if (!engine)
    fault(problem);
  return *engine;
}

} // namespace

/// The code is never freed, as a program may launch during its exit.
std::shared_ptr<const host_code> translate(const kernel &code) {
  static auto &context = *new LLVMContext;
  std::unique_ptr<Module> module = cantFail(parseBitcodeFile({*code.bitcode, code.name}, context));
  Function &entry = *module->getFunction(code.name);
  isolate(*module, entry);

  std::uint64_t last_place = 0;
  for (Function &function : *module) // The lanes in a call go on before those that have passed it by.
    if (!function.isDeclaration() && &function != &entry)
      function_translator(function, last_place).run();
  function_translator(entry, last_place).run();
  auto made = std::make_shared<host_code>();
  made->static_shared_bytes = place_shared_variables(*module);

  std::vector<std::pair<std::string, std::size_t>> tables;
  for (GlobalVariable &table : module->globals()) {
    table.setLinkage(GlobalValue::ExternalLinkage);
    table.setName("table." + Twine(tables.size()));
    tables.emplace_back(table.getName(), module->getDataLayout().getTypeAllocSize(table.getValueType()));
  }
  ExecutionEngine &engine = compile(std::move(module));
  made->entry = reinterpret_cast<decltype(made->entry)>(engine.getFunctionAddress(code.name));
  for (const auto &[name, bytes] : tables)
    made->tables.emplace_back(reinterpret_cast<const std::byte *>(engine.getGlobalValueAddress(name)), bytes);
  return made;
}

} // namespace amdgpu
