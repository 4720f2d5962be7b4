#include "compiler/validator/distances.hpp"

#include <array>

namespace supersched::validator {
namespace {

bool is_addition(const Statement& instruction) {
  const std::string& text = instruction.text;
  const bool is_move = text == "% % 0" || text == "% % 0 0" || text == "% %XZR % 0";
  return holds_any(instruction.opcode, {"ADD", "SUB", "OR"}) &&
         !(is_move && instruction.reads.size() == 1);
}

struct Address {
  const Label* base = nullptr;  ///< The label of code that it comes from, if that is known.
  bool is_sum = false;
};

/// Follows addresses of code through the registers, in the order of the text.
class AddressTracker {
 public:
  explicit AddressTracker(const Symbols& symbols) : symbols_(symbols) {}

  void forget() { held_.fill({}); }

  /// Gives where the instruction jumps to, if it jumps by a register.
  Address step(const Statement& instruction) {
    Address read;
    for (const Unit unit : instruction.reads) {
      if (read.base == nullptr && (held_[unit].base != nullptr || !read.is_sum)) read = held_[unit];
    }
    Address result{read.base, read.is_sum || is_addition(instruction)};
    // A call's return address is taken for its target's, as in `bl 1f; 1:`.
    if (const Label* named = symbols_.label_in(symbols_.subject_of(instruction))) {
      result = {named->instruction != kNowhere ? named : nullptr};
    }
    if (instruction.access != Access::kNone) result = {};
    if (instruction.flow != Flow::kNext && instruction.flow != Flow::kBranch) {
      for (Address& address : held_) address.is_sum = false;  // What follows has other values.
    }
    for (const Unit unit : instruction.writes) held_[unit] = result;
    return instruction.flow == Flow::kIndirect || instruction.flow == Flow::kCall ? read
                                                                                  : Address{};
  }

 private:
  const Symbols& symbols_;
  std::array<Address, kMostUnits> held_{};
};

struct Function {
  bool is_counted = false;
  bool jumps_to_sum = false;
  bool has_stored_label = false;
  bool has_distance_table = false;
};

}  // namespace

void freeze_counted_code(Symbols& symbols) {
  std::vector<Statement>& code = symbols.code;
  std::vector<Function> functions(1);
  std::vector<std::size_t> function_of(code.size());
  std::vector<const Label*> bases;  // Of sums that no table explains.
  AddressTracker addresses(symbols);
  for (std::size_t k = 0; k < code.size(); ++k) {
    const Statement& statement = code[k];
    const Label* label = statement.kind == Kind::kLabel ? symbols.find(statement.text) : nullptr;
    if (label != nullptr ? label->starts_function
                         : starts_with_any(statement.text, {".size", kSectionEnd})) {
      functions.emplace_back();
      addresses.forget();
    }
    function_of[k] = functions.size() - 1;
    Function& function = functions.back();
    function.is_counted |= statement.by_distance || statement.text.starts_with(".reloc");
    if (label != nullptr && label->instruction != kNowhere) {
      function.is_counted |= label->used_with_offset;
      function.has_stored_label |= label->stored_whole && !label->starts_function;
      function.has_distance_table |= label->in_table && !label->stored_whole;
    }
    if (statement.kind != Kind::kInstruction) continue;
    const Address target = addresses.step(statement);
    function.jumps_to_sum |= target.is_sum && statement.flow == Flow::kIndirect;
    if (target.is_sum && target.base != nullptr && !target.base->in_table) {
      bases.push_back(target.base);
    }
  }
  for (const Label* base : bases) functions[function_of[base->place]].is_counted = true;
  for (std::size_t k = 0; k < code.size(); ++k) {
    const Function& function = functions[function_of[k]];
    code[k].frozen = function.is_counted || (function.jumps_to_sum && function.has_stored_label &&
                                             !function.has_distance_table);
  }
}

}  // namespace supersched::validator
