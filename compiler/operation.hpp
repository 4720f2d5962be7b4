// One instruction of a program, be it from a function's file, a region or assembly. The blocks that
// schedulers take are lowered from these.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "models/block.hpp"

namespace supersched {

/// Numbered from 0. Two registers never overlap: a register with parts has one number a part.
using Register = Index;
inline constexpr Register kNoRegister = -1;

/// Accesses with different tags, numbered from 0, never overlap.
using Alias = Index;
inline constexpr Alias kAnyMemory = -1;
inline constexpr Alias kConstantMemory = -2;  ///< It is never written.

enum class OperationKind : std::uint8_t { kLoad, kStore, kCall, kDiv, kFmul, kFdiv, kPlain };

/// In the order of OperationKind, as files and machines' latencies spell them.
inline constexpr std::array<std::string_view, 7> kOperationKindNames{
    "load", "store", "call", "div", "fmul", "fdiv", "default"};

inline constexpr std::string_view kBranchClass = "branch";

/// Where control goes next. A call comes back, and is kIndirect if it goes through a register.
enum class Flow : std::uint8_t { kNext, kConditional, kJump, kIndirect };

struct MemoryReference {
  bool reads = false;
  bool writes = false;
  bool is_volatile = false;  ///< It keeps its order with the others that are.
  Alias alias = kAnyMemory;
  Register base = kNoRegister;  ///< The register that holds the address, if that is known.
  /// The bytes from the base's value before the access to the address, if they are constant.
  std::optional<std::int64_t> offset{};
};

/// An operand as a real instruction set has it. Its position and the opcode tell the target its
/// register class, its ties and its timing.
struct Operand {
  enum class Kind : std::uint8_t { kDef, kUse, kImmediate, kSymbol };

  Kind kind;
  std::int64_t value = 0;  ///< The immediate, or the target's number of a whole register or tuple.
};

/// What only an operation of a real instruction set has.
struct Encoding {
  unsigned opcode = 0;
  unsigned timing_class = 0;
  std::vector<Operand> operands{};  ///< The written ones come first, and then the implicit ones.
};

struct Operation {
  Instruction instruction{};  ///< What it needs of the machine.
  OperationKind kind = OperationKind::kPlain;
  Flow flow = Flow::kNext;
  std::vector<Register> defs{};
  std::vector<Register> uses{};
  MemoryReference memory{};
  /// To run it in vain may do more than write its registers. A load always may, unless the machine
  /// can speculate it.
  bool may_trap = false;
  bool is_fixed = false;   ///< Nothing crosses it.
  bool is_repair = false;  ///< It is a copy that renaming added.
  Encoding encoding{};
  Index statement = -1;        ///< The statement of an assembly file that it comes from.
  Cycle cycle = kUnscheduled;  ///< In a scheduled function, it counts from its region's entry.
  /// The cycles that its readers wait, if a bypass makes them fewer than its latency.
  std::optional<Cycle> forwarded{};

  [[nodiscard]] bool is_call() const { return kind == OperationKind::kCall; }
  [[nodiscard]] bool accesses_memory() const { return memory.reads || memory.writes; }
  /// Whether it is a branch, jump or return, and no call.
  [[nodiscard]] bool transfers_control() const { return flow != Flow::kNext && !is_call(); }
  [[nodiscard]] bool falls_through() const {
    return !transfers_control() || flow == Flow::kConditional;
  }
  [[nodiscard]] std::string_view mnemonic() const {
    return std::string_view(instruction.op).substr(0, instruction.op.find(' '));
  }
};

}  // namespace supersched
