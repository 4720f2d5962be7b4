// The orders that a schedule must keep, from what each instruction reads and writes.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "compiler/operation.hpp"

namespace supersched {

enum class Hazard : std::uint8_t {
  kTrue,     ///< Read after write.
  kAnti,     ///< Write after read.
  kOutput,   ///< Write after write.
  kControl,  ///< `to` must not run when the branch `from` goes another way.
};

/// Latencies are the caller's business. One pair of instructions may have several dependences.
struct Dependence {
  Index from;
  Index to;
  Hazard hazard;
  Register reg;      ///< kNoRegister for memory, traps, barriers and control.
  int distance = 0;  ///< In a loop, `to` runs this many trips after `from`.
};

/// Follows one path of control at a time; mark() and rewind() take it round a tree.
///
/// It says what may move up. That nothing sinks below the branch that ends its basic block is left
/// to the caller: a treegion's nodes imply it.
class DependenceBuilder {
 public:
  struct Mark {
    std::size_t changes = 0;
    std::size_t accesses = 0;
    std::size_t branches = 0;
  };

  explicit DependenceBuilder(Register register_count, bool speculate_loads = false);

  /// The path goes on with this instruction.
  void add(Index instruction, const Operation& operation);
  /// The same, but passes over its accesses and traps, and over branches.
  void add_registers(Index instruction, const Operation& operation);
  /// The path goes on past a branch that was added and may go elsewhere. `guards(reg)` says
  /// whether the register's value is needed there.
  void pass_branch(Index branch, std::function<bool(Register)> guards);

  /// The last instruction on the path that wrote the register, or -1.
  [[nodiscard]] Index last_writer(Register reg) const { return places_[reg].writer; }

  [[nodiscard]] Mark mark() const { return {changes_.size(), accesses_.size(), branches_.size()}; }
  /// Goes back up the path. The dependences found since are kept.
  void rewind(const Mark& mark);

  /// In the order in which their `to` was added.
  [[nodiscard]] std::vector<Dependence> take() && { return std::move(found_); }

 private:
  /// A register, or a made-up one that stands for an ordering rule.
  struct Place {
    Index writer = -1;
    Index last_read = -1;  // Since the write. Indexes reads_.
  };
  struct Read {
    Index instruction;
    Index previous;
  };
  struct Change {
    Index place;
    Place before;
  };
  struct MemoryAccess {
    Index instruction;
    Alias alias;
    bool writes;
  };
  struct Branch {
    Index instruction;
    std::function<bool(Register)> guards;
  };

  void read(Index instruction, Index place);
  void write(Index instruction, Index place);
  void access_memory(const MemoryAccess& access, bool reads);
  void stay_below_branch(Index instruction, const Operation& operation, bool may_trap);
  void depend(Index from, Index to, Hazard hazard, Index place);

  Register register_count_;
  bool speculate_loads_;
  std::vector<Place> places_;
  std::vector<Read> reads_;
  std::vector<Change> changes_;
  std::vector<MemoryAccess> accesses_;
  /// For each tag, the last instruction that was put after a write with it, and so after all else.
  std::vector<Index> shielded_for_;
  std::vector<Branch> branches_;
  std::vector<Dependence> found_;
};

/// Those of a path through registers and fixed operations, in the order of their `to`. If it
/// repeats, they include those from one trip to the next.
std::vector<Dependence> register_dependences(std::span<const Operation* const> path,
                                             Register register_count, bool repeats);

/// One edge for each pair of instructions, with the greatest `latency` of its dependences.
std::vector<Edge> to_edges(std::span<const Dependence> dependences,
                           const std::function<Cycle(const Dependence&)>& latency);

/// Keeps the longest edge between each pair of instructions.
void merge_parallel_edges(std::vector<Edge>& edges);

}  // namespace supersched
