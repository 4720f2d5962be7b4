// An assembly file as the assembler reads it: one statement after another, with macros, repeats,
// conditions and included files resolved.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/operation.hpp"

namespace supersched::assembly {

inline constexpr Index kAbsent = -1;
inline constexpr Index kMostStatements = 4'000'000;

/// What a reordering may do to a statement.
enum class StatementKind : std::uint8_t {
  kInstruction,
  // These move with the instruction after them.
  kComment,   ///< It may also be empty lines.
  kLocation,  ///< .loc
  kAnchor,    ///< The label by which %pcrel_lo names an auipc.
  // These stay, and instructions move past them.
  kFile,        ///< .file, which must come before the .loc lines that use it.
  kMark,        ///< A label that only debug information uses, or a comment that names a block.
  kDefinition,  ///< It gives a name to a constant or a register, or takes the name away.
  // Nothing moves past these.
  kUnwind,  ///< .cfi_*
  // These also end a region.
  kLabel,
  kAlignment,
  kData,
  kTemplate,  ///< The text of macros, their calls, repeats, conditions and .include.
  kOpaque,    ///< It may do anything: any other directive, a call, or a barrier.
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
  kMayThrow,
  kUnparsed,
};

inline constexpr std::array<std::string_view, 9> kBarrierNames = {
    "",           "inline_assembly", "atomic",    "system",  "thread_local",
    "unmodelled", "positional",      "may_throw", "unparsed"};

struct Reference {
  Index symbol;
  bool displaced = false;  ///< A number is added to it, as in `label + 8`.
};

struct Statement {
  StatementKind kind;
  /// With its indentation, its comment and what ends it. Those that are not `expanded` make up the
  /// file's text exactly.
  std::string text;
  std::string body{};  ///< The text without these.
  Index line = 0;      ///< In the user's file, from 1; for what is expanded, that of the call.
  Index section = 0;
  Index symbol = kAbsent;  ///< The one that it defines.
  std::vector<Reference> references{};
  std::vector<Operation> operations{};  ///< A pseudo-instruction may have several.
  Barrier barrier = Barrier::kNone;
  std::string reason{};      ///< LLVM's message if it is `rejected`, or what made it a barrier.
  bool rejected = false;     ///< LLVM does not take it, though another assembler may.
  bool expanded = false;     ///< It comes from a macro, a repeat or an included file.
  bool by_distance = false;  ///< It reaches a place by a fixed distance from itself.
  bool has_number = false;   ///< It is data with a constant other than 0.

  /// Whether it is an instruction, be that movable, a call or a barrier.
  [[nodiscard]] bool has_code() const { return barrier != Barrier::kNone || !operations.empty(); }
  [[nodiscard]] std::string_view first_word() const {
    return std::string_view(body).substr(0, body.find_first_of(" \t"));
  }
  /// The first reason that is found stands.
  void make_barrier(Barrier why, std::string_view detail) {
    kind = StatementKind::kOpaque;
    if (barrier != Barrier::kNone) return;
    barrier = why;
    reason = detail;
  }
};

struct Symbol {
  std::string name;
  Index label = kAbsent;  ///< The statement that is its label.
  Index size = kAbsent;   ///< The statement that gives its size.
  bool is_function = false;
  bool is_global = false;
  /// It has a convention of its own, or is another name for what may have.
  bool is_special = false;
};

struct Section {
  std::string name;
  bool is_loaded = false;    ///< It is in memory when the program runs.
  bool is_constant = false;  ///< It holds data that is never written.
};

/// What the assembler is given.
struct Text {
  std::string bytes;  ///< They end in a newline.
  std::vector<std::string> include_folders{};
  /// For each line, the user's line from which the preprocessor made it. It is empty if that did
  /// not run.
  std::vector<Index> origins{};
};

struct Source {
  std::vector<Statement> statements;
  std::vector<Symbol> symbols;
  std::vector<Section> sections;
  std::vector<std::string> included;  ///< The paths of the other files that were read.
};

}  // namespace supersched::assembly
