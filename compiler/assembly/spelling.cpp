#include "compiler/assembly/spelling.hpp"

#include <charconv>
#include <optional>
#include <utility>

#include "compiler/assembly/word_tests.hpp"

namespace supersched::assembly {
namespace {

using Tokens = std::vector<std::string_view>;

Tokens tokens_of(std::string_view text) {
  constexpr std::string_view kSeparators = " ,#[]{}()!";
  Tokens words;
  for (std::size_t end = 0, start = 0;
       (start = text.find_first_not_of(kSeparators, end)) != std::string_view::npos;) {
    end = text.find_first_of(kSeparators, start);
    words.push_back(text.substr(start, end - start));
  }
  return words;
}

std::optional<std::int64_t> number_in(std::string_view word) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  return error == std::errc() && end == word.end() ? std::optional(number) : std::nullopt;
}

/// Takes the names of whole integer registers, and gives kNoRegister for all else.
Register register_in(std::string_view word, bool is_arm) {
  constexpr std::array<std::string_view, kFileSize> kRiscVNames{
      "",   "ra", "sp", "gp", "tp",  "t0",  "t1", "t2", "s0", "s1", "a0",
      "a1", "a2", "a3", "a4", "a5",  "a6",  "a7", "s2", "s3", "s4", "s5",
      "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"};
  if (!is_arm) {
    const auto* const found = std::ranges::find(kRiscVNames, word);
    return found == kRiscVNames.end() ? kNoRegister : found - kRiscVNames.begin();
  }
  if (word == "sp") return kFileSize - 1;
  return word.starts_with('x') ? number_in(word.substr(1)).value_or(kNoRegister) : kNoRegister;
}

/// Reads "x1", "x1 16", "x1 x2" or "x1 x2 lsl 3". The sign applies to all but the first word.
std::optional<LinearSum> sum_in(std::span<const std::string_view> words, int sign, bool is_arm) {
  constexpr int kLongestShift = 16;
  LinearSum sum{{{{register_in(words.front(), is_arm)}}}};
  if (sum.terms[0].reg == kNoRegister) return std::nullopt;
  if (words.size() == 1) return sum;
  const auto shift = words.size() == 2                        ? 0
                     : words.size() == 4 && words[2] == "lsl" ? number_in(words[3])
                                                              : std::nullopt;
  if (!shift || *shift > kLongestShift) return std::nullopt;
  const std::int64_t factor = sign * (std::int64_t{1} << *shift);
  if (const auto constant = number_in(words[1])) {
    sum.constant = factor * *constant;
    return sum;
  }
  sum.terms[1] = {register_in(words[1], is_arm), factor};
  return sum.terms[1].reg == kNoRegister ? std::nullopt : std::optional(sum);
}

void set_sum(Operation& operation, Register result, const std::optional<LinearSum>& sum) {
  if (!sum || result == kNoRegister) return;
  operation.encoding.summed = result;
  operation.encoding.sum = *sum;
}

void read_arithmetic(Operation& operation, bool is_arm) {
  Tokens words = tokens_of(operation.instruction.op);
  if (words.size() == 4 && words[0] == "add" && words[2] == "zero") words.erase(words.begin() + 2);
  if (words.size() < 3) return;
  const bool subtracts = is_one_of(words[0], {"sub", "subs"});
  if (!subtracts && !is_one_of(words[0], {"add", "adds", "addi", "mov", "mv"})) return;
  set_sum(operation, register_in(words[1], is_arm),
          sum_in(std::span(words).subspan(2), subtracts ? -1 : 1, is_arm));
}

/// The bytes in a register, by its first letter, or in an element, by a mnemonic's last.
int bytes_in(char letter) {
  constexpr std::string_view kLetters = "bhswdxq";
  constexpr std::array kBytes{1, 2, 4, 4, 8, 8, 16};
  const std::size_t place = kLetters.find(letter);
  return place < kBytes.size() ? kBytes.at(place) : 0;
}

/// `data` are the words before the address.
void read_aarch64_size(MemoryReference& memory, const Tokens& data) {
  constexpr int kScaledOffsets = 4096;
  constexpr int kUnscaledReach = 256;
  constexpr int kPairReach = 64;
  constexpr int kVectorBytes = 16;
  const std::string_view form = data[0].substr(2);
  const int whole = bytes_in(data[1].front());
  if (is_one_of(form, {"p", "np", "psw"})) {
    const int size = form == "psw" ? bytes_in('w') : whole;
    memory.size = 2 * size;
    memory.offsets = {size, -kPairReach * size, (kPairReach - 1) * size};
  } else if (is_one_of(form, {"1", "2", "3", "4"}) && data[1].starts_with('v')) {
    const std::string_view shape = data[1].substr(data[1].find('.') + 1);
    const auto registers = std::ranges::count(data, 'v', [](auto word) { return word.front(); });
    memory.size = static_cast<int>(registers) *
                  (is_one_of(shape, {"8b", "4h", "2s", "1d"}) ? kVectorBytes / 2 : kVectorBytes);
  } else if (const std::string_view tail = form.substr(form.starts_with("ur") ? 1 : 0);
             is_one_of(tail, {"r", "rb", "rh", "rsb", "rsh", "rsw"}) && whole > 0) {
    const int size = tail == "r" ? whole : bytes_in(tail.back());
    memory.size = size;
    memory.offsets = {size, 0, (kScaledOffsets - 1) * size, kUnscaledReach};
  }
}

/// The forms are `[x0, #16]`, `[x0, x1, lsl #3]`, `[x0, #16]!` and `[x0], #16`.
void read_aarch64_access(Operation& operation) {
  const std::string_view text = operation.instruction.op;
  const std::size_t open = text.rfind(", [");
  if (open == std::string_view::npos) return;
  const std::size_t close = text.rfind(']');
  const Tokens inside = tokens_of(text.substr(open, close - open));
  MemoryReference& memory = operation.memory;
  memory.base = register_in(inside[0], true);
  if (inside.size() > 1 && inside[1].find_first_of("wx") == 0) {
    memory.index = number_in(inside[1].substr(1)).value_or(kNoRegister);
  }
  memory.address = sum_in(inside, 1, true);
  if (text.starts_with("ld") || text.starts_with("st")) {
    read_aarch64_size(memory, tokens_of(text.substr(0, open)));
  }
  if (memory.size == 0) memory.address.reset();
  const bool writes_back = memory.size > 0 && close + 1 < text.size();
  if (writes_back || memory.index != kNoRegister || !memory.address) memory.offsets = {};
  if (writes_back) set_sum(operation, memory.base, sum_in(tokens_of(text.substr(open)), 1, true));
}

/// The form is `lw a0, 16(a1)`.
void read_riscv_access(Operation& operation) {
  constexpr int kReach = 2048;
  const Tokens words = tokens_of(operation.instruction.op);
  MemoryReference& memory = operation.memory;
  memory.base = register_in(words.back(), false);
  if (words.size() != 4 || !number_in(words[2])) return;
  memory.address = sum_in(Tokens{words[3], words[2]}, 1, false);
  const std::string_view name = words[0].substr(words[0].starts_with('f') ? 1 : 0);
  if (!is_one_of(name, {"lb", "lbu", "lh", "lhu", "lw", "lwu", "ld", "sb", "sh", "sw", "sd"}))
    return;
  memory.size = bytes_in(name[1]);
  if (memory.address) memory.offsets = {.unscaled = kReach};
}

}  // namespace

void read_spelling(Operation& operation, Architecture architecture) {
  const bool is_arm = architecture == Architecture::kAArch64;
  if (!operation.accesses_memory()) {
    read_arithmetic(operation, is_arm);
  } else if (is_arm) {
    read_aarch64_access(operation);
  } else {
    read_riscv_access(operation);
  }
}

Register register_named(std::string_view name, Architecture architecture) {
  const bool is_arm = architecture == Architecture::kAArch64;
  const std::int64_t number = name.empty() ? -1 : number_in(name.substr(1)).value_or(-1);
  if (number >= 0 && number < kFileSize) {
    if (name[0] == 'x' || (is_arm && name[0] == 'w')) return static_cast<Register>(number);
    if (name.find_first_of(is_arm ? "vqds" : "f") == 0)
      return kFileSize + static_cast<Register>(number);
  }
  return is_arm || name.empty() ? kNoRegister : register_in(name, false);
}

std::string with_offset(const Operation& access, std::int64_t offset, Architecture architecture) {
  std::string text = access.instruction.op;
  if (architecture == Architecture::kRiscV) {
    const std::size_t start = text.rfind(' ') + 1;
    return text.replace(start, text.rfind('(') - start, std::to_string(offset));
  }
  text.resize(text.find_first_of(",]", text.rfind('[')));
  text += offset == 0 ? "]" : ", #" + std::to_string(offset) + "]";
  OffsetRange scaled = access.memory.offsets;
  if (std::exchange(scaled.unscaled, 0) == 0) return text;
  return text.replace(2, text[2] == 'u' ? 1 : 0, scaled.has(offset) ? "" : "u");
}

std::string retargeted(const Operation& branch, std::string_view label, bool inverted) {
  constexpr std::array<std::string_view, 34> kOpposites{
      "b.eq", "b.ne", "b.hs", "b.lo", "b.mi", "b.pl", "b.vs", "b.vc", "b.hi",
      "b.ls", "b.ge", "b.lt", "b.gt", "b.le", "cbz",  "cbnz", "tbz",  "tbnz",
      "beq",  "bne",  "blt",  "bge",  "bltu", "bgeu", "beqz", "bnez", "bltz",
      "bgez", "blez", "bgtz", "bgt",  "ble",  "bgtu", "bleu"};
  const std::string_view mnemonic = branch.mnemonic();
  const auto place =
      static_cast<std::size_t>(std::ranges::find(kOpposites, mnemonic) - kOpposites.begin());
  if (place == kOpposites.size()) return {};
  const std::string& text = branch.instruction.op;
  return std::string(kOpposites.at(inverted ? place ^ 1 : place))
      .append(text, mnemonic.size(), text.rfind(' ') + 1 - mnemonic.size())
      .append(label);
}

}  // namespace supersched::assembly
