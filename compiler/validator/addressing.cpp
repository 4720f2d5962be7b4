#include "compiler/validator/addressing.hpp"

#include <map>

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Regex.h>

namespace supersched::validator {
namespace {

using llvm::StringRef;

bool is_any(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::optional<std::int64_t> immediate(const llvm::MCInst& instruction, int from_end) {
  const llvm::MCOperand& operand = instruction.getOperand(instruction.size() - 1 - from_end);
  return operand.isImm() ? std::optional(operand.getImm()) : std::nullopt;
}

/// The access has an offset as its last operand, and its base before that.
void set_offset(Statement& statement, llvm::MCInst& instruction, int scale) {
  const auto offset = immediate(instruction, 0);
  if (!offset) return;
  statement.reach.address = {.first = statement.reads.back(), .constant = scale * *offset};
  statement.reach.has_offset = true;
  instruction.getOperand(instruction.size() - 1).setImm(0);
}

/// The parts of a name such as LDRSHWpost, LDPQi or LD3Threev16b_POST.
struct AccessForm {
  int size = 0;
  int scale = 1;  // It is the bytes that its immediate counts in.
  std::string mode{};
  std::string scaled_opcode{};  // An unscaled form has this twin.
};

AccessForm parse_access(StringRef opcode) {
  static const llvm::Regex single(
      "^(LD|ST)U?R(BB|HH|SB[WX]|SH[WX]|SW|[BHWSXDQ])(ui|i|pre|post|ro[WX])$");
  static const llvm::Regex pair("^(LD|ST)N?P(SW|[WSXDQ])(i|pre|post)$");
  static const llvm::Regex list(
      "^(LD|ST)([1-4])(One|Two|Three|Four|R)?(v[0-9]+[bhsd]|i[0-9]+)(_POST)?$");
  const auto bytes = [](StringRef data) {
    const char letter = data[data.size() > 1 ? 1 : 0];
    return letter == 'B'                    ? 1
           : letter == 'H'                  ? 2
           : letter == 'Q'                  ? 16
           : letter == 'X' || letter == 'D' ? 8
                                            : 4;
  };
  llvm::SmallVector<StringRef> parts;
  if (single.match(opcode, &parts)) {
    const int size = bytes(parts[2]);
    return {size, parts[3] == "ui" ? size : 1, parts[3].str(),
            parts[3] == "i" ? (parts[1] + "R" + parts[2] + "ui").str() : ""};
  }
  if (pair.match(opcode, &parts)) return {2 * bytes(parts[2]), bytes(parts[2]), parts[3].str()};
  if (!list.match(opcode, &parts)) return {};
  const std::map<StringRef, int> counts{{"One", 1}, {"Two", 2}, {"Three", 3}, {"Four", 4}};
  const int count = counts.contains(parts[3]) ? counts.at(parts[3]) : parts[2][0] - '0';
  int lanes = 0;
  StringRef shape = parts[4].drop_front();
  shape.consumeInteger(10, lanes);
  const int element = shape.empty() ? lanes / 8 : 1 << StringRef("bhsd").find(shape[0]);
  return {count * element * (counts.contains(parts[3]) ? lanes : 1), 1,
          parts[5].empty() ? "list" : "list+"};
}

void interpret_aarch64_access(Statement& statement, llvm::MCInst& instruction, bool adds_register) {
  thread_local llvm::StringMap<AccessForm> known;
  const auto [entry, is_new] = known.try_emplace(statement.opcode);
  if (is_new) entry->second = parse_access(statement.opcode);
  const AccessForm& form = entry->second;
  if (form.size == 0 || statement.reads.empty()) return;
  Reach& reach = statement.reach;
  reach.size = form.size;
  const Unit last = statement.reads.back();
  const bool has_two = adds_register && (form.mode.starts_with("ro") || form.mode == "list+");
  const Unit base = has_two ? statement.reads.end()[-2] : last;
  reach.address_units = {base};
  if (form.mode == "ui" || form.mode == "i") {
    if (!form.scaled_opcode.empty()) statement.opcode = form.scaled_opcode;
    set_offset(statement, instruction, form.scale);
  } else if (form.mode == "pre" || form.mode == "post") {
    statement.sum = {.first = base, .constant = form.scale * immediate(instruction, 0).value_or(0)};
    reach.address = form.mode == "pre" ? statement.sum : Sum{base};
  } else if (form.mode.starts_with("list")) {
    reach.address = {base};
    if (form.mode == "list+")
      statement.sum = has_two ? Sum{base, last} : Sum{.first = base, .constant = form.size};
  } else if (has_two) {
    reach.address_units.push_back(last);
    if (form.mode == "roX")
      reach.address = {base, last, immediate(instruction, 0) == 1 ? form.size : 1};
  }
}

void interpret_aarch64_sum(Statement& statement, const llvm::MCInst& instruction) {
  constexpr int kShifts = 64;  // An immediate from here on also says that it is no left shift.
  const std::vector<Unit>& reads = statement.reads;
  const std::string_view opcode = statement.opcode;
  if (opcode == "ORRv16i8" && reads[0] == reads[1]) statement.sum = {reads[0]};
  const bool is_sum =
      is_any(opcode.substr(0, opcode.size() - 2), {"ADDX", "ADDSX", "SUBX", "SUBSX", "ORRX"});
  if (!is_sum || reads.empty() || statement.writes.size() != (opcode[3] == 'S' ? 2 : 1)) return;
  const std::int64_t sign = opcode.starts_with("SUB") ? -1 : 1;
  const std::int64_t shift = immediate(instruction, 0).value_or(kShifts);
  if (opcode.starts_with("ORR")) {
    const bool copies = opcode == "ORRXrs" && reads.size() == 1 && shift == 0;
    if (copies) statement.sum = {reads[0]};
  } else if (opcode.ends_with("ri") && immediate(instruction, 1)) {
    statement.sum = {.first = reads[0], .constant = sign * (*immediate(instruction, 1) << shift)};
  } else if (opcode.ends_with("rs") && reads.size() == 2 && shift < kShifts - 1) {
    statement.sum = {reads[0], reads[1], sign * (std::int64_t{1} << shift)};
  }
}

}  // namespace

void interpret_aarch64(Statement& statement, llvm::MCInst& instruction) {
  constexpr int kAlways = 14;
  const std::string& opcode = statement.opcode;
  if (statement.access != Access::kNone) {
    // The register after the base is xzr if it stands for a constant.
    const bool is_indexed = opcode.find("ro") != std::string::npos;
    interpret_aarch64_access(
        statement, instruction,
        !StringRef(statement.text).drop_back(is_indexed ? 4 : 0).ends_with("ZR"));
  } else if (opcode == "Bcc" && instruction.getOperand(0).getImm() < kAlways) {
    statement.test = "flags " + std::to_string(instruction.getOperand(0).getImm() / 2);
    statement.is_negated = instruction.getOperand(0).getImm() % 2 == 1;
  } else if (starts_with_any(opcode, {"CBZ", "CBNZ", "TBZ", "TBNZ"})) {
    statement.test = {opcode.front(), opcode.back()};
    if (opcode.front() == 'T') statement.test += std::to_string(instruction.getOperand(1).getImm());
    statement.is_negated = opcode[2] == 'N';
  } else {
    interpret_aarch64_sum(statement, instruction);
  }
}

void interpret_riscv(Statement& statement, llvm::MCInst& instruction, bool has_doubles) {
  const std::string& opcode = statement.opcode;
  std::vector<Unit>& reads = statement.reads;
  const std::string_view name = std::string_view(opcode).substr(opcode.starts_with('F') ? 1 : 0);
  if (is_any(name, {"LB", "LBU", "LH", "LHU", "LW", "LWU", "LD", "SB", "SH", "SW", "SD"})) {
    statement.reach.size = 1 << StringRef("BHWD").find(name[1]);
    if (statement.text.find(" %X0 ") != std::string::npos) return;
    statement.reach.address_units = {reads.back()};
    set_offset(statement, instruction, 1);
  } else if (is_any(opcode, {"BEQ", "BNE", "BLT", "BGE", "BLTU", "BGEU"})) {
    // The text before the target says which operand is zero.
    statement.is_negated = opcode == "BNE" || opcode.starts_with("BGE");
    statement.test = (opcode == "BEQ" || opcode == "BNE" ? "="
                      : opcode.ends_with('U')            ? "<u"
                                                         : "<") +
                     statement.text.substr(0, statement.text.rfind(' '));
  } else if (reads.empty() || statement.writes.empty()) {
    return;
  } else if (opcode == "ADDI" && immediate(instruction, 0)) {
    statement.sum = {.first = reads[0], .constant = *immediate(instruction, 0)};
  } else if (reads.size() == 2 ? opcode == "ADD" || opcode == "SUB" : opcode == "ADD") {
    statement.sum =
        reads.size() == 1 ? Sum{reads[0]} : Sum{reads[0], reads[1], opcode == "ADD" ? 1 : -1};
  } else if (opcode == (has_doubles ? "FSGNJ_D" : "FSGNJ_S") && reads[0] == reads[1]) {
    statement.sum = {reads[0]};
  }
}

}  // namespace supersched::validator
