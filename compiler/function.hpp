// A profiled control-flow graph. docs/regions.md defines the fields.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/operation.hpp"

namespace supersched {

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

/// The file of a register that is listed under no other.
inline constexpr std::string_view kIntegerFile = "int";

/// On a CPU's own machine, the class of what takes an issue slot and no unit.
inline constexpr std::string_view kSlotClass = "slot";

/// Where the blocks' counts come from.
enum class CountSource : std::uint8_t { kNotStated, kProfile, kEstimate };

struct Function {
  std::string name{};
  std::string group{};
  CountSource counts = CountSource::kNotStated;
  std::vector<BasicBlock> blocks{};  ///< The first is the entry.
  std::vector<std::string> registers{};
  std::vector<std::string> files{};  ///< Each register's.
  std::vector<std::string> aliases{};

  [[nodiscard]] std::int64_t operation_count() const;
};

/// For each block, the blocks that lead to it, each once.
using Predecessors = std::vector<std::vector<Index>>;

Predecessors find_predecessors(const Function& function);

}  // namespace supersched
