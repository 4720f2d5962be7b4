// Where each label is, and what uses it.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/validator/statement.hpp"
#include "compiler/validator/transcript.hpp"

namespace supersched::validator {

inline constexpr std::string_view kSectionEnd = "the end of a section";

struct Label {
  int place = kNowhere;
  int instruction = kNowhere;  ///< The one at its address, if that holds code.
  bool read_only = false;
  bool used = false;  ///< By anything but debug information and `%pcrel_lo`.
  bool used_by_debugger = false;
  bool used_by_pcrel_lo = false;
  bool in_table = false;          ///< Data holds its address, or a distance from it.
  bool stored_whole = false;      ///< Data holds its address.
  bool used_with_offset = false;  ///< As in `label+8`.
  bool weak = false;
  bool starts_function = false;
};

/// A transcript's sections laid end to end, with an opaque kSectionEnd after each.
class Symbols {
 public:
  explicit Symbols(Transcript& transcript);

  /// Null unless the file defines the name as a label.
  [[nodiscard]] const Label* find(std::string_view name) const;
  /// The instruction's operands, or for `%pcrel_lo(label)` those of the label's `auipc`.
  [[nodiscard]] std::string_view subject_of(const Statement& instruction) const;
  /// The first label among the words of the text, or null.
  [[nodiscard]] const Label* label_in(std::string_view text) const;

  std::vector<Statement> code;
  std::vector<int> exception_data;  ///< The statements of `.gcc_except_table`.

 private:
  void note_uses(const Statement& statement, bool is_debug);

  std::unordered_map<std::string, Label> labels_;
};

}  // namespace supersched::validator
