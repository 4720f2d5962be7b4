// A block as the user wrote it, for no machine in particular. docs/formats.md defines the fields.
#pragma once

#include <array>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/types.hpp"

namespace supersched {

/// What heuristics' features count. Unless an instruction states it, the classes "float", "memory"
/// and "branch" give their own, an exit is a branch, and all else is integer.
enum class InstructionType : std::uint8_t { kInteger, kFloat, kMemory, kBranch };
inline constexpr std::array<std::string_view, 4> kInstructionTypeNames = {"integer", "float",
                                                                          "memory", "branch"};

/// Stands for a latency or an occupancy that is left out, as it may be in a file: an instruction
/// then has its class's or 1, and an edge has its source's latency. The readers and the library's
/// functions fill these in, so no other code meets one.
inline constexpr Cycle kUnstated = std::numeric_limits<Cycle>::min();

struct Instruction {
  std::string class_name{};
  Cycle latency = 1;
  Cycle occupancy = 1;
  bool serializing = false;
  std::optional<double> exit{};  ///< Its weight, if it is an exit.
  std::string op{};
  Index node = 0;       ///< In a treegion, the deepest node that it may be in.
  bool marker = false;  ///< An exit that is no instruction, and uses no resource.
  /// On a pipeline, it comes directly after the instruction that is listed before it.
  bool joined = false;
  std::optional<InstructionType> type{};
  /// On a pipeline, the cycles until its first result is written, if that is before `latency`.
  std::optional<Cycle> first_write{};
};

/// `to` issues at least `latency` cycles after `from`, and at most `most`.
struct Edge {
  Index from = 0;
  Index to = 0;
  Cycle latency = kUnstated;
  Cycle most = kNever;

  friend bool operator==(const Edge&, const Edge&) = default;
};

/// It holds a register of its file from its `def`'s cycle up to, but not in, its last use's, and
/// at least in its `def`'s. No use issues before the `def`.
struct Value {
  std::string file{};
  std::optional<Index> def{};  ///< With none, it is live from cycle 0.
  std::vector<Index> uses{};
  bool live_out = false;  ///< It is live through the last cycle.

  friend bool operator==(const Value&, const Value&) = default;
};

/// Instructions that are pinned to a cycle. Every other one issues in cycle `from` or later.
struct Partial {
  Cycle from = 1;
  Schedule cycles{};  ///< Empty, or one for each instruction: kUnscheduled where it is free.
  /// On a pipeline the pinned ones come first, in this order; if it is empty, by cycle and index.
  std::vector<Index> order{};
};

/// One basic block of a treegion.
struct TreeNode {
  std::optional<Index> parent{};
  Index end = 0;  ///< The exit that closes it.
};

struct Block {
  std::string name{};
  std::string group{};
  double frequency = 1;
  std::vector<Instruction> instructions{};
  std::vector<Edge> edges{};
  Partial partial{};
  std::vector<TreeNode> nodes{};  ///< Empty unless it is a treegion.
  std::vector<Value> values{};
};

/// An instruction through which control may leave.
struct Exit {
  Index node = 0;
  Weight weight = 0;
};

/// The exits in their listed order, with the whole-number weights that decide optimality.
std::vector<Exit> exits_of(const Block& block);

}  // namespace supersched
