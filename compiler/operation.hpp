// One instruction of a program, be it from a function's file, a region or assembly. The blocks that
// schedulers take are lowered from these.
#pragma once

#include <algorithm>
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

/// A real instruction set numbers its integer registers from 0 and its floating-point or vector
/// ones from 32, as its encodings do. All others, such as the flags, follow and are never renamed.
inline constexpr Register kFileSize = 32;
inline constexpr Register kNumberedRegisters = 2 * kFileSize;
using RegisterMask = std::uint64_t;

constexpr RegisterMask mask_of(Register reg) {
  return reg >= 0 && reg < kNumberedRegisters ? RegisterMask{1} << reg : 0;
}
/// The register that lies so many places on in its file, going round.
constexpr Register shifted(Register reg, int shift) {
  return (reg & -kFileSize) | ((reg + shift) & (kFileSize - 1));
}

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

/// The sum of two registers' multiples and a constant, on whole registers. A term may be absent.
struct LinearSum {
  struct Term {
    Register reg = kNoRegister;
    std::int64_t factor = 1;
  };

  std::array<Term, 2> terms{};
  std::int64_t constant = 0;
};

/// The offsets that an access can be given: the multiples of `scale` from `least` to `most`, and
/// all from -`unscaled` to below `unscaled`. By default there are none.
struct OffsetRange {
  int scale = 1;
  int least = 1;
  int most = 0;
  int unscaled = 0;

  [[nodiscard]] bool has(std::int64_t offset) const {
    return (offset % scale == 0 && least <= offset && offset <= most) ||
           (-unscaled <= offset && offset < unscaled);
  }
};

struct MemoryReference {
  bool reads = false;
  bool writes = false;
  bool is_volatile = false;  ///< It keeps its order with the others that are.
  Alias alias = kAnyMemory;
  Register base = kNoRegister;  ///< The register that holds the address, if that is known.
  Register index = kNoRegister;
  /// The address, from the registers' values before the access, if it is such a sum.
  std::optional<LinearSum> address{};
  int size = 0;  ///< It reaches no more bytes than this, or this is 0.
  OffsetRange offsets{};
  /// The function's arguments from which the address comes, as bits, if it comes from nothing else.
  std::uint8_t arguments = 0;
  bool is_exclusive = false;  ///< What other arguments reach never overlaps it.
  bool is_private = false;    ///< It is a slot that only the stack and frame pointers reach.
  bool by_stack = false;      ///< Its base or index is one of those two.
};

/// An operand as a real instruction set has it. Its position and the opcode tell the target its
/// timing.
struct Operand {
  enum class Kind : std::uint8_t { kDef, kUse, kImmediate, kSymbol };

  Kind kind;
  std::int64_t value = 0;  ///< The immediate, or the target's number of a whole register or tuple.
  /// If it can be renamed, it is this register and the next `count` - 1 of the file, going round.
  Register first = kNoRegister;
  int count = 0;
  std::uint32_t shifts = 1;  ///< It has a bit for each shift in the file that can be encoded.
  bool is_tied = false;      ///< It is written, and must be in the registers of one that is read.
};

/// No operand after these is ever renamed.
inline constexpr std::size_t kMostOperands = 8;
using OperandShifts = std::array<std::uint8_t, kMostOperands>;

/// What only an operation of a real instruction set has.
struct Encoding {
  unsigned opcode = 0;
  unsigned timing_class = 0;
  std::vector<Operand> operands{};  ///< The written ones come first, and then the implicit ones.
  Register summed = kNoRegister;    ///< The register that gets `sum`, if any does.
  LinearSum sum{};

  [[nodiscard]] bool has_symbol() const {
    return std::ranges::count(operands, Operand::Kind::kSymbol, &Operand::kind) > 0;
  }
  /// Whether all that it does to the register is to add a constant.
  [[nodiscard]] bool increments(Register reg) const {
    return summed == reg && sum.terms[0].reg == reg && sum.terms[0].factor == 1 &&
           sum.terms[1].reg == kNoRegister;
  }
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
  bool is_rigid = false;   ///< It keeps its registers and its offset.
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
