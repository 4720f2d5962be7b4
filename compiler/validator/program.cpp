#include "compiler/validator/program.hpp"

#include <map>
#include <string>
#include <unordered_map>
#include <utility>

#include "compiler/validator/distances.hpp"
#include "compiler/validator/functions.hpp"

namespace supersched::validator {
namespace {

using Names = std::unordered_map<std::string, std::string>;

/// A branch's last operand is its target. The linker may replace a weak one.
void find_target(Statement& instruction, const Symbols& symbols) {
  const std::string_view text = instruction.text;
  const Label* label = symbols.find(text.substr(text.rfind(' ') + 1));
  if (label != nullptr && !label->weak) instruction.target = label->place;
}

bool loads_constant(const Statement& load, const Symbols& symbols, const Names& literals) {
  const std::string_view subject = symbols.subject_of(load);
  if (holds_any(subject, {":got", "%got_pcrel_hi", "%tls_ie_pcrel_hi"})) return true;
  if (literals.contains(std::string(subject.substr(subject.rfind(' ') + 1)))) return true;
  const Label* label = symbols.label_in(subject);
  return label != nullptr && label->read_only;
}

/// A row of a call-site table is `begin-function`, `end-begin` and `pad-function`.
void find_handlers(Symbols& symbols) {
  const auto difference = [&](std::size_t k) -> std::pair<const Label*, const Label*> {
    const auto words = words_in(symbols.code[symbols.exception_data[k]].text);
    if (words.size() != 3) return {};
    return {symbols.find(words[1]), symbols.find(words[2])};
  };
  for (std::size_t k = 0; k + 2 < symbols.exception_data.size(); ++k) {
    const Label* begin = difference(k).first;
    const auto [end, from] = difference(k + 1);
    const Label* pad = difference(k + 2).first;
    if (begin == nullptr || begin != from || end == nullptr || pad == nullptr) continue;
    for (int place = begin->place; place < end->place; ++place) {
      symbols.code[place].handler = pad->place;
    }
  }
}

std::string renamed(std::string_view text, const Names& names) {
  std::string result;
  const char* copied = text.data();
  for (const std::string_view word : words_in(text)) {
    if (!word.starts_with(".L")) continue;
    const auto found = names.find(std::string(word));
    if (found == names.end()) continue;
    result.append(copied, word.data()).append(found->second);
    copied = word.data() + word.size();
  }
  return result.append(copied, text.data() + text.size());
}

/// Whether the label serves only to pair an `auipc` with its `%pcrel_lo`, and so moves with it.
bool is_anchor(const Label& label, const Program& code) {
  if (!label.used_by_pcrel_lo || label.used || label.instruction == kNowhere) return false;
  return code[label.instruction].opcode == "AUIPC" &&
         std::all_of(&code[label.place], &code[label.instruction],
                     [](const Statement& between) { return between.kind == Kind::kLabel; });
}

/// An anchor is named by its `auipc`, whose value becomes one that only that name completes.
void name_anchor(const std::string& anchor, Statement& auipc, Names& names,
                 std::map<std::string, int>& counts) {
  std::string name = renamed(auipc.text, names) + " " + std::to_string(auipc.writes.at(0));
  name += "#" + std::to_string(counts[name]++);
  names[anchor] = name;
  auipc.text += " " + anchor;
  auipc.fixed = false;
}

Names name_labels(Symbols& symbols, const Names& literals) {
  Program& code = symbols.code;
  Names names;
  std::vector<const Label*> anchors;
  for (Statement& statement : code) {
    if (statement.kind != Kind::kLabel || statement.is_new) continue;
    const Label& label = *symbols.find(statement.text);
    if (is_anchor(label, code) && !code[label.instruction].writes.empty()) {
      anchors.push_back(&label);
      statement.fixed = false;
      continue;
    }
    // Only the loop's own branch may have used the label before its new ones.
    const Statement& next = code[label.place + 1];
    const bool heads_loop = next.is_new && next.text.find('_') == std::string::npos;
    statement.fixed = label.used || label.used_by_pcrel_lo || heads_loop;
    if (statement.fixed || label.used_by_debugger) {
      names.emplace(statement.text, "label " + std::to_string(names.size()));
    }
  }
  for (const auto& [label, value] : literals) names[label] = "=" + renamed(value, names);
  std::map<std::string, int> counts;
  for (const Label* anchor : anchors) {
    name_anchor(code[anchor->place].text, code[anchor->instruction], names, counts);
  }
  return names;
}

}  // namespace

std::set<std::string> loop_labels_in(const Transcript& transcript) {
  std::set<std::string> labels;
  for (const Section& section : transcript.sections) {
    for (const Statement& it : section.statements) {
      if (it.kind == Kind::kLabel && it.text.starts_with(kLoopLabel)) labels.insert(it.text);
    }
  }
  return labels;
}

Program link(Transcript transcript, const InstructionSet& isa, const Promises& promises,
             const std::set<std::string>& old_labels) {
  Symbols symbols(transcript);
  bool prefixed = false;
  for (Statement& statement : symbols.code) {
    statement.is_new = statement.kind == Kind::kLabel && statement.text.starts_with(kLoopLabel) &&
                       !old_labels.contains(statement.text);
    if (statement.kind != Kind::kInstruction) continue;
    // A `movprfx` and its successor are one instruction.
    statement.fixed |= std::exchange(prefixed, statement.opcode.starts_with("MOVPRFX"));
    if (statement.flow == Flow::kBranch || statement.flow == Flow::kJump) {
      find_target(statement, symbols);
    } else if (statement.access == Access::kLoad &&
               loads_constant(statement, symbols, transcript.literals)) {
      statement.access = Access::kConstantLoad;
    }
  }
  find_handlers(symbols);
  freeze_counted_code(symbols);
  apply_promises(symbols, isa, promises);
  const Names names = name_labels(symbols, transcript.literals);
  for (Statement& statement : symbols.code) statement.text = renamed(statement.text, names);
  return std::move(symbols.code);
}

}  // namespace supersched::validator
