#include "compiler/validator/symbols.hpp"

#include <utility>

namespace supersched::validator {
namespace {

bool is_offset(std::string_view text) {
  return text.size() >= 2 && (text[0] == '+' || text[0] == '-') && text[1] >= '1' && text[1] <= '9';
}

}  // namespace

Symbols::Symbols(Transcript& transcript) {
  std::vector<bool> is_debug;
  for (Section& section : transcript.sections) {
    const int last_line = section.statements.empty() ? 1 : section.statements.back().line;
    section.statements.push_back({Kind::kOpaque, last_line, std::string(kSectionEnd)});
    std::vector<Label*> waiting;  // For what is at their address.
    for (Statement& statement : section.statements) {
      const int place = static_cast<int>(code.size());
      if (statement.kind == Kind::kLabel) {
        waiting.push_back(&labels_[statement.text]);
        *waiting.back() = {.place = place, .read_only = !section.writable};
      } else if (statement.kind != Kind::kAnnotation) {
        for (Label* label : std::exchange(waiting, {})) {
          if (statement.kind == Kind::kInstruction) label->instruction = place;
        }
      }
      if (section.name.starts_with(".gcc_except_table")) exception_data.push_back(place);
      is_debug.push_back(section.name.starts_with(".debug"));
      code.push_back(std::move(statement));
    }
  }
  for (std::size_t k = 0; k < code.size(); ++k) note_uses(code[k], is_debug[k]);
  for (const auto& [name, value] : transcript.literals) note_uses({Kind::kOpaque, 0, value}, false);
  for (const std::string& name : transcript.labels_of_rejected) labels_[name].used = true;
}

void Symbols::note_uses(const Statement& statement, bool is_debug) {
  if (statement.kind == Kind::kLabel) return;
  const std::string& text = statement.text;
  const std::vector<std::string_view> words = words_in(text);
  for (const std::string_view word : words) {
    const auto found = labels_.find(std::string(word));
    if (found == labels_.end()) continue;
    Label& label = found->second;
    if (is_debug) {
      label.used_by_debugger = true;
    } else if (holds_any(text, {"%pcrel_lo("})) {
      label.used_by_pcrel_lo = true;
    } else {
      label.used = true;
      label.in_table |= statement.kind == Kind::kOpaque;
      label.stored_whole |= statement.kind == Kind::kOpaque && words.size() == 2;
      label.used_with_offset |= is_offset({word.data() + word.size(), text.data() + text.size()});
      label.weak |= text.starts_with(".weak");
      label.starts_function |= starts_with_any(text, {".globl", ".weak"}) ||
                               (text.starts_with(".type") && text.ends_with("function"));
    }
  }
}

const Label* Symbols::find(std::string_view name) const {
  const auto found = labels_.find(std::string(name));
  return found == labels_.end() ? nullptr : &found->second;
}

const Label* Symbols::label_in(std::string_view text) const {
  for (const std::string_view word : words_in(text)) {
    if (const Label* label = find(word)) return label;
  }
  return nullptr;
}

std::string_view Symbols::subject_of(const Statement& instruction) const {
  if (!holds_any(instruction.text, {"%pcrel_lo("})) return instruction.text;
  const Label* label = label_in(instruction.text);
  if (label == nullptr || label->instruction == kNowhere) return {};
  return code[label->instruction].text;
}

}  // namespace supersched::validator
