// An assembly file as lines, each with what a reordering may do to it.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "compiler/assembly/decoder.hpp"

namespace supersched::assembly {

enum class LineKind : std::uint8_t {
  kInstruction,
  // These move with the instruction after them.
  kComment,   ///< Or an empty line.
  kLocation,  ///< .loc
  kAnchor,    ///< The label by which %pcrel_lo names an auipc.
  // These stay, and instructions move past them.
  kFile,  ///< .file, which must come before the .loc lines that use it.
  kMark,  ///< A label that only debug information uses, or the comment that names a basic block.
  // Nothing moves past these.
  kUnwind,  ///< .cfi_*
  // These also end a region.
  kLabel,
  kAlignment,
  kOpaque,  ///< It may do anything: any other directive, a call, or a barrier.
};

/// Why an instruction stays in place.
enum class Barrier : std::uint8_t {
  kNone,
  kInlineAssembly,
  kAtomic,
  kSystem,
  kThreadLocal,
  kUnmodelled,
  kPositional,
  kUnparsed,
};

inline constexpr std::array<std::string_view, 8> kBarrierNames = {
    "",           "inline_assembly", "atomic",  "system", "thread_local",
    "unmodelled", "positional",      "unparsed"};

struct Line {
  std::string_view text;         ///< With no newline.
  std::string_view label{};      ///< The one that it defines.
  std::string_view statement{};  ///< With no label, comment or outer space.
  LineKind kind = LineKind::kComment;
  Barrier barrier = Barrier::kNone;
  bool anchored = false;  ///< It is an instruction, and a label of kind kAnchor names it.

  /// Whether it has an instruction, be that movable, a call or a barrier.
  [[nodiscard]] bool has_code() const {
    return barrier != Barrier::kNone || !(statement.empty() || statement.starts_with('.'));
  }
  /// The statement's first word.
  [[nodiscard]] std::string_view mnemonic() const {
    return statement.substr(0, statement.find_first_of(" \t"));
  }
};

/// Whether the label is the assembler's own, and so begins no function.
bool is_local_label(std::string_view label);

/// Each name or number in a statement, in order.
std::vector<std::string_view> words_of(std::string_view statement);

/// The text outlives them. What looks like an instruction is one, until LLVM has seen it.
std::vector<Line> split_lines(std::string_view text, Architecture architecture);

}  // namespace supersched::assembly
