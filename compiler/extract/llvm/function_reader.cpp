// One of LLVM's blocks may be left in its middle: by a call that throws, or by the first of several
// branches. Ours may not, so it is cut there. The later pieces are numbered after LLVM's blocks.
#include "compiler/extract/llvm/function_reader.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/format.h>
#include <llvm/CodeGen/MachineBranchProbabilityInfo.h>
#include <llvm/IR/Function.h>

#include "compiler/extract/llvm/alias_tags.hpp"
#include "compiler/extract/llvm/operation_reader.hpp"

namespace supersched::extract {
namespace {

using Targets = llvm::SmallVector<const llvm::MachineBasicBlock*, 2>;

/// An operation at which control may leave, with where it goes.
struct WayOut {
  Index operation;
  Targets targets;
};

/// LLVM's probabilities are fractions of 2^31, so further digits are noise.
double rounded(double value) { return std::stod(fmt::format("{:.7g}", value)); }

Targets targets_named_by(const llvm::MachineInstr& code) {
  Targets targets;
  for (const llvm::MachineOperand& operand : code.operands()) {
    if (operand.isMBB() && code.getParent()->isSuccessor(operand.getMBB())) {
      targets.push_back(operand.getMBB());
    }
  }
  return targets;
}

/// It is the last call before the label that ends the range of the block's handler.
const llvm::MachineInstr* throwing_call(const llvm::MachineBasicBlock& block) {
  const llvm::MachineInstr* last_call = nullptr;
  const llvm::MachineInstr* in_range = nullptr;
  for (const llvm::MachineInstr& code : block) {
    if (code.isCall() || code.isInlineAsm()) last_call = &code;
    if (code.isEHLabel()) in_range = last_call;
  }
  return in_range != nullptr ? in_range : last_call;
}

/// All but the block's last, in order.
std::vector<WayOut> early_ways_out(const llvm::MachineBasicBlock& block,
                                   std::span<const ReadOperation> operations) {
  Targets handlers;
  llvm::copy_if(block.successors(), std::back_inserter(handlers),
                std::mem_fn(&llvm::MachineBasicBlock::isEHPad));
  const llvm::MachineInstr* thrower = handlers.empty() ? nullptr : throwing_call(block);
  std::vector<WayOut> ways;
  for (Index i = 0; i + 1 < count_of(operations); ++i) {
    const llvm::MachineInstr& code = *operations[i].code;
    Targets targets = &code == thrower ? handlers : targets_named_by(code);
    if (!targets.empty()) ways.push_back({i, std::move(targets)});
  }
  return ways;
}

/// Where control may go from the block's end, given its ways out before that.
Targets final_targets(const llvm::MachineBasicBlock& block, std::span<const WayOut> early,
                      std::span<const ReadOperation> operations) {
  Targets named;
  const bool ends_in_jump = !block.empty() && block.back().isBarrier();
  if (!ends_in_jump) named.push_back(block.getNextNode());
  if (!block.empty()) named.append(targets_named_by(block.back()));
  if (!operations.empty()) named.append(targets_named_by(*operations.back().code));
  Targets targets;
  for (const llvm::MachineBasicBlock* next : block.successors()) {
    const auto goes_there = [&](const WayOut& way) {
      return llvm::is_contained(way.targets, next);
    };
    if (llvm::none_of(early, goes_there) || (llvm::is_contained(named, next) && !next->isEHPad())) {
      targets.push_back(next);
    }
  }
  return targets;
}

class FlowReader {
 public:
  FlowReader(const llvm::MachineFunction& code, const llvm::MachineBlockFrequencyInfo& frequencies,
             const Subtarget& target)
      : code_(code),
        frequencies_(frequencies),
        timing_(target.timing),
        registers_(code, target.parts, function_) {}

  Function read() && {
    const auto profile = code_.getFunction().getEntryCount();
    function_.name = llvm::GlobalValue::dropLLVMManglingEscape(code_.getName());
    function_.counts = profile ? CountSource::kProfile : CountSource::kEstimate;
    const double entries = profile ? static_cast<double>(profile->getCount()) : 1;
    for (const llvm::MachineBasicBlock& block : code_)
      numbers_.try_emplace(&block, numbers_.size());
    function_.blocks.resize(code_.size());
    for (const llvm::MachineBasicBlock& block : code_) {
      read_block(block, entries * frequencies_.getBlockFreqRelativeToEntryBlock(&block));
    }
    if (function_.blocks.empty()) function_.blocks.push_back({entries});
    add_alias_tags();
    return std::move(function_);
  }

 private:
  void read_block(const llvm::MachineBasicBlock& block, double count) {
    std::vector<ReadOperation> operations = read_operations(block, timing_, registers_);
    // Blocks are not laid out yet. Once they are, one of a branch's two ways falls through.
    const Index size = count_of(operations);
    if (size > 1 && operations[size - 1].code->isUnconditionalBranch() &&
        operations[size - 2].code->isConditionalBranch()) {
      operations.pop_back();
    }
    std::vector<WayOut> ways = early_ways_out(block, operations);
    Targets last_targets = final_targets(block, ways, operations);
    ways.push_back({count_of(operations) - 1, std::move(last_targets)});
    llvm::SmallDenseMap<const llvm::MachineBasicBlock*, int> ways_to;
    for (const WayOut& way : ways) {
      for (const llvm::MachineBasicBlock* target : way.targets) ++ways_to[target];
    }
    llvm::SmallDenseMap<const llvm::MachineBasicBlock*, double> shares;
    for (auto next = block.succ_begin(); next != block.succ_end(); ++next) {
      const llvm::BranchProbability share =
          frequencies_.getMBPI()->getEdgeProbability(&block, next);
      shares[*next] +=
          1.0 * share.getNumerator() / llvm::BranchProbability::getDenominator() / ways_to[*next];
    }

    Index piece = numbers_[&block];
    double reaches = 1;
    Index first = 0;
    for (const WayOut& way : ways) {
      std::vector<Successor> successors;
      double goes_on = reaches;
      for (const llvm::MachineBasicBlock* target : way.targets) {
        successors.push_back({numbers_[target], shares[target]});
        goes_on = std::max(0.0, goes_on - shares[target]);
      }
      const Index next_piece = count_of(function_.blocks);
      if (&way != &ways.back()) {
        successors.push_back({next_piece, goes_on});
        function_.blocks.emplace_back();
      }
      fill_piece(piece, count * reaches, std::move(successors),
                 std::span(operations).subspan(first, way.operation + 1 - first));
      piece = next_piece;
      reaches = goes_on;
      first = way.operation + 1;
    }
  }

  void fill_piece(Index piece, double count, std::vector<Successor> successors,
                  std::span<ReadOperation> operations) {
    double total = 0;
    for (const Successor& next : successors) total += next.probability;
    for (Successor& next : successors) {
      next.probability = rounded(total > 0 ? next.probability / total : 1.0 / count_of(successors));
    }
    BasicBlock& block = function_.blocks[piece];
    block.count = function_.counts == CountSource::kProfile ? std::round(count) : rounded(count);
    block.successors = std::move(successors);
    for (ReadOperation& read : operations) {
      if (read.operation.accesses_memory()) {
        accesses_.push_back({read.code, count});
        places_.emplace_back(piece, count_of(block.operations));
      }
      block.operations.push_back(std::move(read.operation));
    }
    if (block.successors.size() < 2) return;
    // A handler stays a successor even if all that could throw is gone.
    if (block.operations.empty()) block.operations.push_back(timing_.empty_branch());
    block.operations.back().flow = Flow::kConditional;
  }

  void add_alias_tags() {
    const std::vector<Alias> tags = find_alias_tags(code_, accesses_);
    for (std::size_t k = 0; k < tags.size(); ++k) {
      function_.blocks[places_[k].first].operations[places_[k].second].memory.alias = tags[k];
      while (count_of(function_.aliases) <= tags[k]) {
        function_.aliases.push_back(fmt::format("m{}", function_.aliases.size()));
      }
    }
  }

  const llvm::MachineFunction& code_;
  const llvm::MachineBlockFrequencyInfo& frequencies_;
  const CpuTiming& timing_;
  Function function_;
  RegisterNumbering registers_;
  llvm::DenseMap<const llvm::MachineBasicBlock*, Index> numbers_;
  std::vector<Access> accesses_;
  std::vector<std::pair<Index, Index>> places_;  // Each access's block, and its place there.
};

}  // namespace

Function read_function(const llvm::MachineFunction& code,
                       const llvm::MachineBlockFrequencyInfo& frequencies,
                       const Subtarget& target) {
  return FlowReader(code, frequencies, target).read();
}

}  // namespace supersched::extract
