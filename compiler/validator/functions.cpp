#include "compiler/validator/functions.hpp"

#include <set>

#include "compiler/validator/origins.hpp"

namespace supersched::validator {
namespace {

class Conventions {
 public:
  Conventions(const Symbols& symbols, const InstructionSet& isa, const Promises& promises)
      : symbols_(symbols), isa_(isa), promises_(promises) {
    for (const Statement& it : symbols.code) {
      if (it.kind == Kind::kAnnotation && starts_with_any(it.text, {".variant_", ".set "})) {
        special_.emplace(words_in(it.text).at(1));
      }
      const Label* label = it.flow == Flow::kCall ? symbols.label_in(it.text) : nullptr;
      if (label != nullptr && !label->starts_function) subroutines_.insert(label->place);
    }
  }

  /// The statements start at `first`, with the function's label if it has one.
  void apply(std::span<Statement> function, int first) const {
    const auto subroutine = subroutines_.lower_bound(first);
    const bool has_plain_returns =
        !special_.contains(function.front().text) &&
        (subroutine == subroutines_.end() || *subroutine >= first + std::ssize(function));
    for (Statement& it : function) {
      if (it.flow == Flow::kNext || !it.promises->standard_abi) continue;
      const bool returns =
          it.opcode.starts_with("RET") || (it.opcode == "JALR" && it.flow == Flow::kIndirect &&
                                           it.reads == std::vector{isa_.link_register});
      if (returns && has_plain_returns) it.unread = isa_.unread_by_caller;
      it.calls_by_convention =
          (it.flow == Flow::kCall || has_plain_returns) && goes_to_standard_function(it);
      if (it.calls_by_convention) it.unread = isa_.unread_by_callee;
      for (std::size_t unit = 0; it.promises->reserved != 0 && unit < kMostUnits; ++unit) {
        if (it.unread[unit] && isa_.number.at(unit) >= 0)
          it.unread[unit] = (it.promises->reserved >> isa_.number.at(unit) & 1) == 0;
      }
    }
  }

 private:
  [[nodiscard]] bool goes_to_standard_function(const Statement& it) const {
    if (it.flow == Flow::kIndirect) return false;
    const bool links = std::ranges::count(it.writes, isa_.link_register) > 0;
    if (it.opcode == "BLR" || it.opcode == "JALR") return links;
    const bool is_tail = it.flow != Flow::kCall || it.opcode == "PseudoTAIL";
    const std::vector<std::string_view> words =
        words_in(std::string_view(it.text).substr(it.text.rfind(' ') + 1));
    if ((!links && !is_tail) || words.empty()) return false;
    const std::string name(words.front());
    if (name.starts_with("__") || name.ends_with("mcount") || special_.contains(name)) return false;
    const Label* label = symbols_.find(name);
    return label == nullptr || (label->starts_function && promises_.of(name).standard_abi);
  }

  const Symbols& symbols_;
  const InstructionSet& isa_;
  const Promises& promises_;
  std::set<std::string> special_;  // They have a convention of their own, or are other names.
  std::set<int> subroutines_;      // These labels inside functions are called.
};

}  // namespace

void apply_promises(Symbols& symbols, const InstructionSet& isa, const Promises& promises) {
  std::vector<Statement>& code = symbols.code;
  const auto is_entry = [&](const Statement& it) {
    return it.kind == Kind::kLabel && symbols.find(it.text)->starts_function;
  };
  const Conventions conventions(symbols, isa, promises);
  for (int first = 0, end = 0; first < std::ssize(code); first = end) {
    // Labels that follow one another name one function.
    bool has_code = !is_entry(code[first]);
    for (++end; end < std::ssize(code) && !(has_code && is_entry(code[end])) &&
                !starts_with_any(code[end - 1].text, {".size", kSectionEnd});
         ++end) {
      has_code |= code[end].kind == Kind::kInstruction;
    }
    const std::span function = std::span(code).first(end).subspan(first);
    const FunctionPromises& own =
        is_entry(code[first]) ? promises.of(code[first].text) : promises.by_default;
    for (Statement& it : function) {
      it.promises = &own;
      it.function = first;
      it.reach.is_volatile = !own.no_volatile;
    }
    conventions.apply(function, first);
  }
  trace_origins(symbols, isa, promises);
}

}  // namespace supersched::validator
