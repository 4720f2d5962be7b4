// An assembly file for one CPU: its statements, what its labels are used for, and its functions.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/assembly/preprocessor.hpp"

namespace supersched::assembly {

/// It starts at a symbol that is typed as a function or is global, and ends at its `.size`.
struct FunctionRange {
  std::vector<std::string> names;  ///< Its aliases come after its own, which may be empty.
  Index first;
  Index end;
  bool is_sized = false;  ///< Without a size, its code may go on into the next one.
};

/// Who names a label, apart from debug information.
struct LabelUse {
  bool any = false;
  bool anchor = false;  ///< %pcrel_lo does, which does not count for `any`.
  bool table = false;   ///< Data does, as a jump table would.
  bool whole = false;   ///< Such data holds its whole address, and no difference.
  bool unwind = false;  ///< An unwind table that is written out as data does.
  /// It is inside a function, and what names it is no branch of that function.
  bool entered = false;
  bool called = false;  ///< That is a call, or another function's branch.
  bool record = false;  ///< A special section does, whose reader may mean that very instruction.
};

/// What the tables in a section do with the labels that they name.
bool LabelUse::*use_in(std::string_view section);

/// Whether the label that it names is that of an auipc, and no address.
bool names_anchor(const Statement& statement);

struct Listing : Source {
  /// Reads the file, or standard input for "-". Throws InputError if it is not assembly for this
  /// CPU. The decoder must outlive the listing.
  Listing(const std::string& path, const Decoder& for_cpu, const PreprocessorOptions& options);

  /// The symbol's label, if it has one and an instruction follows it; otherwise kAbsent.
  [[nodiscard]] Index code_label(Index symbol) const;
  [[nodiscard]] const FunctionRange& function_at(Index statement) const;
  /// Whether it starts at a symbol that is typed as a function or is global.
  [[nodiscard]] bool is_declared(const FunctionRange& range) const;
  [[nodiscard]] const validator::FunctionPromises& promises_of(const FunctionRange& range) const {
    return promises.of(range.names.front());
  }
  [[nodiscard]] std::string_view section_of(const Statement& statement) const {
    return sections[statement.section].name;
  }

  const Decoder* decoder;
  Text text;
  bool is_expanded = false;  ///< Its statements are no longer the lines of the text.
  validator::Promises promises;
  std::vector<FunctionRange> functions;  ///< Every statement is in one.
  std::vector<LabelUse> uses;            ///< There is one for each symbol.
  /// For each statement, the next instruction or datum in its section, or kAbsent.
  std::vector<Index> next_content;

 private:
  bool read(const std::string& path, const PreprocessorOptions& options);
  bool hold_inline_assembly();
  void hold_all(std::string_view reason);
  void expand();
  void link_content();
  void find_label_uses();
  void sort_out_marks();
  void find_functions();
  void find_side_entries();
};

}  // namespace supersched::assembly
