#include "workflows/launcher/function_dumps.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

#include "compiler/assembly/word_tests.hpp"

namespace supersched::assembly {
namespace {

using Parts = std::vector<std::string_view>;
using validator::FunctionPromises;

constexpr int kArgumentRegisters = 8;

bool is_word_of(std::string_view word, std::string_view words) {
  return holds_any(words, {" " + std::string(word) + " "});
}

Parts split(std::string_view text, char separator) {
  Parts parts;
  for (std::size_t end = 0; !text.empty(); text.remove_prefix(std::min(end + 1, text.size()))) {
    end = std::min(text.find(separator), text.size());
    if (end > 0) parts.push_back(text.substr(0, end));
  }
  return parts;
}

/// The text starts just after the parenthesis that opens them.
Parts parameters_in(std::string_view text) {
  Parts parameters;
  std::size_t start = 0;
  for (std::size_t k = 0, depth = 1; k < text.size() && depth > 0; ++k) {
    if (holds_any("([{<", {text.substr(k, 1)})) ++depth;
    if (holds_any(")]}>", {text.substr(k, 1)})) --depth;
    if (depth > 1 || (depth == 1 && text[k] != ',')) continue;
    if (k > start) parameters.push_back(text.substr(start, k - start));
    start = k + 2;
  }
  return parameters;
}

enum class Parameter : std::uint8_t { kPointer, kRestricted, kNumber, kElsewhere, kUnknown };

/// Once it is unknown which register a parameter takes, the rest stay pointers that may overlap.
template <class Classify>
void assign_registers(const Parts& parameters, Classify classify, FunctionPromises& promises) {
  int next = 0;
  int elsewhere = 0;
  for (const std::string_view text : parameters) {
    const Parameter kind = classify(text);
    if (kind == Parameter::kUnknown || next == kArgumentRegisters) return;
    if (kind == Parameter::kElsewhere) {
      if (++elsewhere > kArgumentRegisters) return;
      continue;
    }
    if (kind == Parameter::kRestricted) promises.exclusive |= 1 << next;
    if (kind == Parameter::kNumber) promises.pointers &= ~(1 << next);
    ++next;
  }
}

/// The width of a type such as i32, or 0.
int bits_of(std::string_view type) {
  int bits = 0;
  if (type.starts_with('i')) std::from_chars(type.begin() + 1, type.end(), bits);
  return bits;
}

/// Such a word ends in "cc" or "pcs". Only fastcc is as good as the standard one.
bool has_odd_convention(std::string_view line) {
  return std::ranges::any_of(split(line.substr(0, line.find_first_of("@(")), ' '),
                             [](std::string_view word) {
                               return word != "fastcc" && word.find_first_of("%\"") != 0 &&
                                      (word.ends_with("cc") || word.starts_with("cc") ||
                                       holds_any(word, {"_pcs", "preservemost"}));
                             });
}

FunctionPromises promises_of_ir_function(std::string_view head, std::string_view body,
                                         const ArgumentRules& rules) {
  const std::size_t name = head.find('@');
  const Parts parameters = parameters_in(head.substr(head.find('(', name) + 1));
  const std::string_view result = split(head.substr(0, name), ' ').back();
  const int result_bits = bits_of(result);
  // A static function may take and give more values in registers than the convention has.
  const bool is_plain =
      (is_word_of(result, " void ptr half float double ") ||
       (result_bits > 0 && result_bits <= 2 * rules.pointer_bits)) &&
      (!holds_any(head, {" fastcc "}) ||
       (parameters.size() <= kArgumentRegisters && std::ranges::all_of(parameters, [&](auto it) {
          return it.find_first_of("<[{%") != 0 && bits_of(it) <= rules.pointer_bits;
        })));
  FunctionPromises promises{
      .no_volatile = !holds_any(body, {" volatile ", " atomic ", " atomicrmw ", " cmpxchg ",
                                       "  fence ", " asm "}) &&
                     std::ranges::none_of(split(body, '\n'),
                                          [](auto line) {
                                            return holds_any(line, {"@llvm.mem"}) &&
                                                   holds_any(line, {"i1 true)"});
                                          }),
      .standard_abi = is_plain};
  const bool makes_pointers = holds_any(body, {" inttoptr "});
  assign_registers(
      parameters,
      [&](std::string_view text) {
        const std::string_view type = text.substr(0, text.find(' '));
        if (holds_any(text, {" byval(", " nest ", " inreg ", " swift"})) return Parameter::kUnknown;
        if (holds_any(text, {" sret("}) && rules.has_result_register) return Parameter::kElsewhere;
        if (type == "ptr")
          return holds_any(text, {" noalias "}) ? Parameter::kRestricted : Parameter::kPointer;
        if (bits_of(type) > 0 && bits_of(type) <= rules.pointer_bits)
          return makes_pointers ? Parameter::kPointer : Parameter::kNumber;
        return rules.has_float_registers && is_word_of(type, " float double ")
                   ? Parameter::kElsewhere
                   : Parameter::kUnknown;
      },
      promises);
  return promises;
}

/// A type that a typedef names may be anything.
Parameter classify_c_type(std::string_view type, const ArgumentRules& rules) {
  if (holds_any(type, {"(", "<", "::*"})) return Parameter::kUnknown;
  Parts words = split(type, ' ');
  std::erase(words, "const");
  if (words.empty()) return Parameter::kUnknown;
  if (words.back() == "restrict") return Parameter::kRestricted;
  if (words.back() == "*" || words.back() == "&") return Parameter::kPointer;
  if (words.size() == 1 && is_word_of(words[0], " float double ")) {
    return rules.has_float_registers ? Parameter::kElsewhere : Parameter::kUnknown;
  }
  const auto are_all = [&](std::string_view known) {
    return std::ranges::all_of(words, [&](auto word) { return is_word_of(word, known); });
  };
  constexpr int kIntBits = 32;
  if (are_all(" signed unsigned char short int _Bool bool int8_t int16_t int32_t uint8_t uint16_t "
              "uint32_t ")) {
    return rules.pointer_bits > kIntBits ? Parameter::kNumber : Parameter::kPointer;
  }
  const bool is_word =
      are_all(" unsigned long int size_t ptrdiff_t ") && std::ranges::count(words, "long") < 2;
  return is_word ? Parameter::kPointer : Parameter::kUnknown;
}

FunctionPromises promises_of_gimple_function(std::string_view text, const ArgumentRules& rules) {
  const auto is_ordered = [](std::string_view line) {
    return holds_any(line, {"volatile", "__atomic_", "__sync_", ".ATOMIC_", "__asm__"}) ||
           (holds_any(line, {"{v}"}) && !holds_any(line, {"{CLOBBER"}));
  };
  FunctionPromises promises{.no_volatile = std::ranges::none_of(split(text, '\n'), is_ordered),
                            .standard_abi = true};
  std::string_view head = text.substr(0, text.find("\n{\n"));
  head.remove_prefix(head.rfind('\n') + 1);
  const std::size_t open = head.find(" (");
  if (open == std::string_view::npos) return promises;
  const std::string_view result = head.substr(0, head.rfind(' ', open - 1));
  if (!rules.has_result_register && result != "void" &&
      classify_c_type(result, rules) == Parameter::kUnknown)
    return promises;
  assign_registers(
      parameters_in(head.substr(open + 2)),
      [&](std::string_view it) { return classify_c_type(it.substr(0, it.rfind(' ')), rules); },
      promises);
  return promises;
}

}  // namespace

PromisesByName promises_in_ir(std::string_view text, const ArgumentRules& rules) {
  PromisesByName promises;
  bool is_standard = true;
  for (const std::string_view line : split(text, '\n')) {
    const bool defines = line.starts_with("define ");
    if (defines || line.starts_with("declare ") || holds_any(line, {" call ", " invoke "})) {
      is_standard = is_standard && !has_odd_convention(line);
    } else if (line.starts_with("attributes ")) {
      is_standard =
          is_standard && !holds_any(line, {"\"interrupt\"", "zero-call-used-regs", "\"aarch64_",
                                           "no_callee_saved", "no_caller_saved"});
    }
    if (!defines) continue;
    const std::string_view rest = text.substr(line.end() - text.begin());
    const std::size_t name = line.find('@') + 1;
    promises.emplace(line.substr(name, line.find('(', name) - name),
                     promises_of_ir_function(line, rest.substr(0, rest.find("\n}\n")), rules));
  }
  for (auto& [name, own] : promises) own.standard_abi = own.standard_abi && is_standard;
  return promises;
}

/// Each starts with a line such as ";; Function f (_Z1fv, funcdef_no=0, ...)".
PromisesByName promises_in_gimple(std::string_view text, const ArgumentRules& rules) {
  constexpr std::string_view kStart = "\n;; Function ";
  PromisesByName promises;
  for (std::size_t start = text.find(kStart), end = 0; start < text.size(); start = end) {
    end = text.find(kStart, start + 1);
    const std::string_view function = text.substr(start, end - start);
    const std::string_view title = function.substr(0, function.find(", funcdef_no="));
    promises.emplace(title.substr(title.rfind('(') + 1),
                     promises_of_gimple_function(function, rules));
  }
  return promises;
}

}  // namespace supersched::assembly
