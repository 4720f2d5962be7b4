// What the validator knows of one thing that the assembler emits.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/validator/promises.hpp"

namespace supersched::validator {

/// One of LLVM's register units. Registers that overlap, such as w0 and x0, share one.
using Unit = std::uint16_t;
inline constexpr std::size_t kMostUnits = 256;
using Units = std::bitset<kMostUnits>;

/// The index of no statement.
inline constexpr int kNowhere = -1;

enum class Kind : std::uint8_t {
  kInstruction,
  kLabel,
  kAnnotation,  ///< A directive that control passes: an alignment, `.cfi_offset`, `.type`.
  kOpaque,      ///< Data, or what LLVM rejects. Run as code, it may do anything.
};

enum class Flow : std::uint8_t { kNext, kBranch, kJump, kIndirect, kCall };

enum class Access : std::uint8_t { kNone, kLoad, kStore, kConstantLoad };

/// It is `first + factor * second + constant`, on whole registers.
struct Sum {
  Unit first;
  std::optional<Unit> second{};
  std::int64_t factor = 1;
  std::int64_t constant = 0;
};

/// What is known of the bytes that an access reaches.
struct Reach {
  std::vector<Unit> address_units{};  ///< They are its base and its index.
  std::optional<Sum> address{};
  int size = 0;  ///< It reaches no more bytes than this, or this is 0.
  bool has_offset =
      false;  ///< Its base and offset count only by their sum, and the base is read last.
  bool is_volatile = true;
  bool is_private = false;     ///< It is a slot that only the stack and frame pointers reach.
  std::uint8_t arguments = 0;  ///< Its address comes from these and no others, unless it is 0.
};

struct Statement {
  Kind kind;
  int line;  ///< For what a macro or an included file emits, the line that asks for it.
  /// A label's name, a directive as LLVM prints it, or an instruction's operands, in which "%"
  /// stands for each register that holds a value.
  std::string text;
  bool fixed = true;  ///< It stays as it is, and nothing crosses it.

  bool is_new = false;  ///< It is a label of a loop that the rewriter has made.

  // The rest describes an instruction.
  std::string opcode{};
  std::vector<Unit> reads{};  ///< These two are in the order of the operands.
  std::vector<Unit> writes{};
  std::optional<Sum> sum{};  ///< This is what its first result is.
  Reach reach{};
  /// Two branches with the same `test` and operands go the same way, unless one is negated.
  std::string test{};
  bool is_negated = false;
  int function = 0;  ///< This is the first statement of its own.
  const FunctionPromises* promises = nullptr;
  bool calls_by_convention = false;
  Units unread{};  ///< Where it calls, returns or jumps out, these are promised not to be read.
  Flow flow = Flow::kNext;
  Access access = Access::kNone;
  bool leaves_trace = false;  ///< It may set a floating-point status bit, or it prefetches.
  bool has_symbol = false;
  bool by_distance = false;              ///< It names a place by a number of bytes from itself.
  bool frozen = false;                   ///< Something counts on its address.
  int target = kNowhere;                 ///< The label that it jumps to, if that is certain.
  int handler = kNowhere;                ///< The landing pad that runs if it throws.
  std::array<int, 3> source_position{};  ///< The file, line and column of the `.loc` in force.
};

inline bool is_same(const Statement& a, const Statement& b) {
  return a.kind == b.kind && a.opcode == b.opcode && a.text == b.text && a.reads == b.reads &&
         a.writes == b.writes &&
         (!a.reach.has_offset || a.reach.address->constant == b.reach.address->constant);
}

inline bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

inline bool holds_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return text.find(part) < text.size(); });
}

}  // namespace supersched::validator
