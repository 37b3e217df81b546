// Turns branches that part the lanes into masks, and keeps the others (partial linearisation, after Moll and
// Hack, PLDI 2018).
//
// The function must be canonical. Afterwards every branch is uniform, and a block that only some lanes run
// begins with `spmd.active`. Such a block is skipped if no lane is active, unless it is too cheap to skip and
// harmless to run. So later steps may take a uniform load or store to be wanted by some lane.
//
//   br i1 %c, label %then, label %join            br i1 (spmd.any %c), label %then, label %join
//   then: ...                               =>    then: spmd.active(%c); ...; %s = select %c, %a, %b
//   join: %v = phi [%a, %then], [%b, ...]         join: %v = phi [%s, %then], [%b, ...]
//
// Blocks are visited in order, each with the set of later blocks at which lanes wait. An edge leads to the
// first of those, wherever it led before. Masks and phis live in variables meanwhile, which an edge writes.
#include "cpu/analysis/divergence.hpp"
#include "cpu/analysis/pseudo.hpp"
#include "cpu/prepare/steps.hpp"
#include "support/pipeline.hpp"

#include <map>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

constexpr unsigned too_cheap_to_skip = 10;

/// A block, or the end of an iteration of a divergent loop, where the lanes that stay go round again.
struct stop {
  BasicBlock *block = nullptr;
  const Loop *ended = nullptr;
  BasicBlock *door = nullptr; ///< Where edges to the stop lead: it reads variables and may skip `block`.
  /// The stops at which lanes may wait meanwhile, each with the last stop that sent lanes there.
  std::map<unsigned, unsigned> waiting;
  Value *mask = nullptr;
  bool occupied = true; ///< Whether some lane is sure to be active.
  bool may_run_empty = false;
};

class lineariser {
public:
  lineariser(Function &function, const plan &chosen)
      : function_(function), shapes_(function, chosen.width), flow_(shapes_.flow),
        builder_(function.getContext()), skips_all_(!chosen.enabled("speculation")) {}

  void run() {
    list_stops();
    for (BasicBlock *block : flow_.order())
      make_variables(*block);
    for (unsigned index = 0; index < stops_.size(); ++index)
      stops_[index].ended ? end_iteration(index) : visit(index);
    for (const auto &[phi, value] : phi_values_)
      phi->replaceAllUsesWith(value);
    for (const auto &[phi, value] : phi_values_)
      phi->eraseFromParent();
    promote(function_, variables_);
  }

private:
  BasicBlock *new_block(const Twine &name, BasicBlock *before) {
    return BasicBlock::Create(function_.getContext(), name, &function_, before);
  }

  void list_stops() {
    for (const auto &[position, block] : enumerate(flow_.order())) {
      index_[block] = stops_.size();
      stop &added = stops_.emplace_back();
      added.block = block;
      added.may_run_empty = may_run_empty(*block);
      added.door = position == 0 ? block : new_block(block->getName() + ".door", block);
      const BasicBlock *next = position + 1 < flow_.order().size() ? flow_.order()[position + 1] : nullptr;
      for (const Loop *loop = flow_.loop_of(block); loop && !loop->contains(next);
           loop = loop->getParentLoop())
        if (shapes_.divergent(loop)) {
          index_[loop] = stops_.size();
          stop &end = stops_.emplace_back();
          end.ended = loop;
          end.door = new_block("again", block->getNextNode());
        }
    }
  }

  /// Variables are cleared before any edge writes them, so that they carry nothing round a loop.
  void make_variables(BasicBlock &block) {
    if (block.isEntryBlock())
      return;
    const auto add = [&](const Value *owner, Constant *cleared, const Twine &name) {
      variables_.push_back(variable_[owner] = new_variable(function_, cleared->getType(), name));
      IRBuilder<>(flow_.anchor(&block)->getTerminator()).CreateStore(cleared, variables_.back());
    };
    add(&block, builder_.getFalse(), "mask");
    for (PHINode &phi : block.phis())
      add(&phi, PoisonValue::get(phi.getType()), phi.getName());
  }

  Value *read(const Value *owner) {
    AllocaInst *variable = variable_.at(owner);
    return builder_.CreateLoad(variable->getAllocatedType(), variable);
  }

  bool heads_divergent_loop(const BasicBlock *block) const {
    return flow_.loops.isLoopHeader(block) && shapes_.divergent(flow_.loop_of(block));
  }

  bool may_run_empty(const BasicBlock &block) const {
    // Only at a join do the phis choose by the mask, and so ignore what an empty block sends them.
    const BasicBlock *next = block.getSingleSuccessor();
    if (skips_all_ || !block.getSinglePredecessor() || !next || !shapes_.joins(next) ||
        flow_.loops.isLoopHeader(next))
      return false;
    unsigned size = 0;
    for (const Instruction &instruction : block) {
      if (isa<PHINode, BranchInst>(instruction))
        continue;
      if (++size > too_cheap_to_skip || !is_speculatable(instruction))
        return false;
    }
    return true;
  }

  /// Where an edge out of stop `from` leads once lanes have been sent to `targets`.
  BasicBlock *route(unsigned from, ArrayRef<unsigned> targets) {
    std::map<unsigned, unsigned> waiting = stops_[from].waiting;
    for (const unsigned target : targets)
      waiting[target] = from;
    stop &next = stops_[waiting.begin()->first];
    for (const auto &[target, origin] : drop_begin(waiting))
      next.waiting[target] = std::max(next.waiting[target], origin);
    return next.door;
  }

  void enter(unsigned index) {
    stop &here = stops_[index];
    BasicBlock *block = here.block;
    builder_.SetInsertPoint(here.door);
    for (PHINode &phi : block->phis())
      phi_values_.emplace_back(&phi, read(&phi));

    // The lanes of the anchor are all here unless some were sent elsewhere since.
    const unsigned anchor = index_.at(flow_.anchor(block));
    const bool inherits = none_of(here.waiting, [&](const auto &entry) { return entry.second >= anchor; });
    here.mask = inherits ? stops_[anchor].mask : read(block);
    here.occupied = inherits && stops_[anchor].occupied;
    if (heads_divergent_loop(block)) {
      here.mask = read(block);
      builder_.CreateStore(builder_.getFalse(), variable_.at(block));
      for (PHINode &phi : block->phis())
        builder_.CreateStore(PoisonValue::get(phi.getType()), variable_.at(&phi));
      here.waiting[index_.at(flow_.loop_of(block))] = anchor;
    }
    here.occupied |= here.waiting.empty() || flow_.loops.isLoopHeader(block);
    if (here.occupied || here.may_run_empty) {
      builder_.CreateBr(block);
    } else {
      builder_.CreateCondBr(emit(builder_, pseudo::any, here.mask), block, route(index, {}));
      here.occupied = true;
    }
    if (!isa<Constant>(here.mask)) {
      builder_.SetInsertPoint(block->getFirstInsertionPt());
      emit(builder_, pseudo::active, here.mask);
    }
  }

  /// Records that `lanes` go from one block to another, and gives the stop at which they wait.
  std::optional<unsigned> send(Value *lanes, BasicBlock *from, BasicBlock *to) {
    builder_.CreateStore(builder_.CreateOr(read(to), lanes), variable_.at(to));
    for (PHINode &phi : to->phis()) {
      Value *input = phi.getIncomingValueForBlock(from);
      builder_.CreateStore(shapes_.joins(to) ? builder_.CreateSelect(lanes, input, read(&phi)) : input,
                           variable_.at(&phi));
    }
    if (flow_.position(to) > flow_.position(from))
      return index_.at(to);
    return heads_divergent_loop(to) ? std::optional(index_.at(flow_.loop_of(to))) : std::nullopt;
  }

  void visit(unsigned index) {
    BasicBlock *block = stops_[index].block;
    if (index == 0)
      stops_[0].mask = builder_.getTrue();
    else
      enter(index);
    Value *mask = stops_[index].mask;
    auto *branch = dyn_cast<BranchInst>(block->getTerminator());
    if (!branch)
      return;
    if (shapes_.parts(block)) {
      builder_.SetInsertPoint(branch);
      Value *condition = branch->getCondition();
      // Inactive lanes may hold poison, which a plain `and` would let through.
      const auto among_active = [&](Value *lanes) {
        return isa<Constant>(mask) ? lanes : builder_.CreateLogicalAnd(mask, lanes);
      };
      const unsigned taken = *send(among_active(condition), block, branch->getSuccessor(0));
      const unsigned other =
          *send(among_active(builder_.CreateNot(condition)), block, branch->getSuccessor(1));
      builder_.CreateBr(route(index, {taken, other}));
      branch->eraseFromParent();
      return;
    }
    for (unsigned edge = 0; edge < branch->getNumSuccessors(); ++edge) {
      BasicBlock *to = branch->getSuccessor(edge);
      builder_.SetInsertPoint(new_block("edge", block->getNextNode()));
      branch->setSuccessor(edge, builder_.GetInsertBlock());
      const std::optional<unsigned> target = send(mask, block, to);
      builder_.CreateBr(target ? route(index, *target) : stops_[index_.at(to)].door);
    }
  }

  void end_iteration(unsigned index) {
    const BasicBlock *header = stops_[index].ended->getHeader();
    builder_.SetInsertPoint(stops_[index].door);
    builder_.CreateCondBr(emit(builder_, pseudo::any, read(header)), stops_[index_.at(header)].door,
                          route(index, {}));
  }

  Function &function_;
  const divergence shapes_;
  const control_flow &flow_;
  IRBuilder<> builder_;
  bool skips_all_;
  std::vector<stop> stops_;
  DenseMap<const void *, unsigned> index_;         ///< Of the stop for a block, or for the end of a loop.
  DenseMap<const Value *, AllocaInst *> variable_; ///< For a phi, or for the mask of a block.
  SmallVector<AllocaInst *> variables_;
  SmallVector<std::pair<PHINode *, Value *>> phi_values_;
};

} // namespace

void linearise(Function &kernel, const plan &chosen) {
  canonicalise(kernel);
  lineariser(kernel, chosen).run();
  run_passes(*kernel.getParent(), "function(instsimplify,adce)");
}

} // namespace falx::compiler::cpu
