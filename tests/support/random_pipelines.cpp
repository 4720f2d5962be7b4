#include "tests/support/random_pipelines.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "models/checker.hpp"
#include "models/graph.hpp"
#include "models/pipeline_checker.hpp"
#include "models/validation.hpp"

namespace supersched::testing {
namespace {

class PipelineMaker {
 public:
  explicit PipelineMaker(unsigned seed) : random_(seed) {}

  Machine machine() {
    Machine machine{.name = "random", .issue_width = between(1, 3), .in_order = true};
    const Index kinds = between(2, 4);
    for (Index u = 0; u < kinds; ++u) {
      machine.units.push_back({fmt::format("u{}", u), one_in(4) ? 2 : 1});
    }
    if (!one_in(3)) {
      Unit group{"group", 0};
      for (Index u = between(2, std::min(kinds, 3)) - 1; u >= 0; --u) {
        group.members.push_back(u);
        group.count += machine.units[u].count;
      }
      machine.units.push_back(group);
    }
    for (Index k = between(2, 4); k > 0; --k) {
      machine.classes.push_back({.name = fmt::format("c{}", k), .needs = needs(machine)});
      machine.classes.back().latency = between(0, 4);
    }
    return machine;
  }

  Block block(const Machine& machine, const CaseShape& shape) {
    Block block;
    const Index size = between(shape.fewest, shape.most);
    for (Index i = 0; i < size; ++i) {
      const InstructionClass& known = machine.classes[between(0, count_of(machine.classes) - 1)];
      Instruction instruction{known.name, *known.latency};
      if (one_in(10)) instruction.first_write = between(0, instruction.latency);
      instruction.joined = i > 0 && one_in(12);
      block.instructions.push_back(instruction);
      for (Index from = 0; from < i; ++from) {
        if (one_in(size)) block.edges.push_back({from, i, between(0, 4)});
      }
    }
    if (!one_in(3)) one_in(2) ? add_markers(block) : add_branches(block);
    return block;
  }

 private:
  int between(int least, int most) {
    return least + static_cast<int>(random_() % (most - least + 1));
  }
  bool one_in(int count) { return between(1, count) == 1; }

  PipelineNeeds needs(const Machine& machine) {
    PipelineNeeds needs{.micro_ops = one_in(5) ? between(2, 4) : 1,
                        .begins_group = one_in(7),
                        .ends_group = one_in(7),
                        .out_of_order = one_in(4)};
    const Index last = count_of(machine.units) - 1;
    if (one_in(2)) needs.uses.push_back({between(0, last - 1), one_in(3) ? between(2, 4) : 1});
    if (needs.uses.empty() || one_in(5)) needs.uses.push_back({last, one_in(4) ? 2 : 1});
    return needs;
  }

  void add_branches(Block& block) {
    for (Instruction& instruction : block.instructions) {
      if (one_in(4)) instruction.exit = between(0, 9);
    }
    block.instructions.back().exit = between(1, 9);
  }

  void add_markers(Block& block) {
    const Index size = count_of(block.instructions);
    for (Index end = 1; end <= size; ++end) {
      if (end < size && !one_in(3)) continue;
      for (Index i = 0; i < end; ++i) {
        block.edges.push_back({i, count_of(block.instructions), block.instructions[i].latency});
      }
      block.instructions.push_back({.exit = between(end == size ? 1 : 0, 9), .marker = true});
    }
  }

  std::mt19937 random_;
};

/// It asks only the checker when an instruction issues, and so shares nothing with the solver.
class EveryOrder {
 public:
  EveryOrder(const Block& block, const Machine& machine)
      : block_(block),
        unpinned_(block),
        machine_(machine),
        edges_(edges_with_implied(block, exits_of(block))),
        cycles_(block.instructions.size()) {
    unpinned_.partial = {};
    extend();
  }

  std::optional<double> best;

 private:
  /// The first cycle that the instruction's edges allow, or kNever while one's source is to come.
  [[nodiscard]] Cycle operands_ready(Index i) const {
    Cycle ready = 1;
    for (const auto& [from, to, latency, most] : edges_) {
      if (to == i)
        ready = std::max(ready, cycles_[from] == kUnscheduled ? kNever : cycles_[from] + latency);
    }
    return ready;
  }

  [[nodiscard]] bool may_come_next(Index i) const {
    const std::vector<Index>& pins = block_.partial.order;
    if (order_.size() < pins.size()) return pins[order_.size()] == i;
    const Index after_last = order_.empty() ? 0 : order_.back() + 1;
    const bool is_awaited =
        after_last < count_of(cycles_) && block_.instructions[after_last].joined;
    return operands_ready(i) < kNever &&
           (i == after_last || !(is_awaited || block_.instructions[i].joined));
  }

  void extend() {  // NOLINT(misc-no-recursion)
    bool complete = true;
    for (Index i = 0; i < count_of(cycles_); ++i) {
      if (block_.instructions[i].marker || cycles_[i] != kUnscheduled) continue;
      complete = false;
      if (!may_come_next(i)) continue;
      cycles_[i] = std::max(operands_ready(i), order_.empty() ? 1 : cycles_[order_.back()]);
      order_.push_back(i);
      while (pipeline_fault(unpinned_, machine_, cycles_, order_)) ++cycles_[i];
      if (order_.size() <= block_.partial.order.size() || cycles_[i] >= block_.partial.from)
        extend();
      order_.pop_back();
      cycles_[i] = kUnscheduled;
    }
    if (complete) finish();
  }

  /// The markers are listed last, and each comes as soon as its edges allow.
  void finish() {
    std::vector<Index> order = order_;
    for (Index i = count_of(order); i < count_of(cycles_); ++i) {
      cycles_[i] = operands_ready(i);
      order.push_back(i);
    }
    std::ranges::stable_sort(order, {}, [&](Index i) { return cycles_[i]; });
    const Verdict verdict = check(block_, machine_, cycles_, order);
    if (!verdict.valid()) throw std::logic_error(verdict.broken_rule);
    best = std::min(best.value_or(verdict.cost), verdict.cost);
    std::fill(cycles_.begin() + count_of(order_), cycles_.end(), kUnscheduled);
  }

  const Block& block_;
  Block unpinned_;
  const Machine& machine_;
  std::vector<Edge> edges_;
  Schedule cycles_;
  std::vector<Index> order_;
};

}  // namespace

Case random_pipeline(unsigned seed, const CaseShape& shape) {
  PipelineMaker maker(seed);
  Case c{{}, maker.machine()};
  c.block = maker.block(c.machine, shape);
  c.block.name = fmt::format("pipeline{}", seed);
  validate(c.machine);
  validate(c.block);
  return c;
}

std::optional<double> brute_force_pipeline_optimum(const Block& block, const Machine& machine) {
  return EveryOrder(block, machine).best;
}

}  // namespace supersched::testing
