// A profiled control-flow graph. docs/regions.md defines the fields.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/regions/dependences.hpp"

namespace supersched {

enum class OperationKind : std::uint8_t { kLoad, kStore, kCall, kDiv, kFmul, kFdiv, kPlain };

/// In the order of OperationKind, as files and machines' latencies spell them.
inline constexpr std::array<std::string_view, 7> kOperationKindNames{
    "load", "store", "call", "div", "fmul", "fdiv", "default"};

inline constexpr std::string_view kBranchClass = "branch";

struct Operation {
  Instruction instruction{};
  OperationKind kind = OperationKind::kPlain;
  Alias alias = kAnyMemory;
  std::vector<Register> defs{};
  std::vector<Register> uses{};
  bool is_repair = false;      ///< A copy that renaming added.
  Cycle cycle = kUnscheduled;  ///< In a scheduled function, counted from its region's entry.

  /// A branch, jump or return; not a call.
  [[nodiscard]] bool transfers_control() const;
};

struct Successor {
  Index block = 0;
  double probability = 0;
};

struct BasicBlock {
  double count = 0;
  /// One for each way that its branch can go, so a block may repeat. Probabilities sum to 1.
  std::vector<Successor> successors{};
  std::vector<Operation> operations{};

  /// The successors with repeats merged, in order of block.
  [[nodiscard]] std::vector<Successor> targets() const;
  /// Whether the last operation is the one that leaves the block, and so must stay last.
  [[nodiscard]] bool ends_in_branch() const;
};

struct Function {
  std::string name{};
  std::string group{};
  std::vector<BasicBlock> blocks{};  ///< The first is the entry.
  std::vector<std::string> registers{};
  std::vector<std::string> aliases{};

  [[nodiscard]] std::int64_t operation_count() const;
};

}  // namespace supersched
