#include "compiler/validator/distances.hpp"

#include <array>
#include <set>

namespace supersched::validator {
namespace {

/// The label of code that the text ends by adding a number to, as in `.Lloop+8`.
const Label* label_with_offset(const Symbols& symbols, std::string_view text) {
  const std::vector<std::string_view> words = words_in(text);
  if (words.size() < 2) return nullptr;
  const std::string_view name = words[words.size() - 2];
  const std::string_view number = words.back();
  const std::string_view sign(name.data() + name.size(), number.data());
  const bool is_sum = (sign == "+" || sign == "-") && number[0] >= '1' && number[0] <= '9';
  const Label* label = is_sum ? symbols.find(name) : nullptr;
  return label != nullptr && label->instruction != kNowhere ? label : nullptr;
}

bool is_addition(const Statement& instruction) {
  const bool is_move = instruction.reads.size() == 1 &&
                       (instruction.text == "% % 0" || instruction.text == "% % 0 0");
  return holds_any(instruction.opcode, {"ADD", "SUB"}) && !is_move;
}

/// Follows addresses of code through the registers, in the order of the text.
class AddressTracker {
 public:
  explicit AddressTracker(const Symbols& symbols) : symbols_(symbols) {}

  void forget() { held_.fill({}); }

  /// The label that the instruction's target is computed from, or null.
  const Label* step(const Statement& instruction) {
    Address result;
    for (const Unit unit : instruction.reads) {
      if (held_[unit].base != nullptr) result = held_[unit];
    }
    const bool jumps = instruction.flow == Flow::kIndirect || instruction.flow == Flow::kCall;
    const Label* computed_from = jumps && result.computed ? result.base : nullptr;
    result.computed |= is_addition(instruction);
    if (const Label* named = symbols_.label_in(symbols_.subject_of(instruction))) {
      result = {named->instruction != kNowhere && !named->in_table ? named : nullptr};
    }
    if (jumps || instruction.access != Access::kNone) result = {};
    for (const Unit unit : instruction.writes) held_[unit] = result;
    return computed_from;
  }

 private:
  struct Address {
    const Label* base = nullptr;
    bool computed = false;
  };

  const Symbols& symbols_;
  std::array<Address, kMostUnits> held_{};
};

}  // namespace

void freeze_counted_code(Symbols& symbols) {
  std::vector<Statement>& code = symbols.code;
  std::vector<int> function_of(code.size());
  std::vector<int> counted;  // A statement of each function to freeze.
  AddressTracker addresses(symbols);
  for (int k = 0, function = 0; k < std::ssize(code); ++k) {
    const Statement& statement = code[k];
    if (statement.kind == Kind::kLabel ? symbols.find(statement.text)->starts_function
                                       : starts_with_any(statement.text, {".size", kSectionEnd})) {
      ++function;
      addresses.forget();
    }
    function_of[k] = function;
    if (statement.by_distance || statement.text.starts_with(".reloc")) counted.push_back(k);
    if (statement.kind != Kind::kInstruction) continue;
    for (const Label* base :
         {label_with_offset(symbols, statement.text), addresses.step(statement)}) {
      if (base != nullptr) counted.push_back(base->place);
    }
  }
  std::set<int> frozen;
  for (const int k : counted) frozen.insert(function_of[k]);
  for (std::size_t k = 0; k < code.size(); ++k) code[k].frozen = frozen.contains(function_of[k]);
}

}  // namespace supersched::validator
