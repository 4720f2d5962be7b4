#include "compiler/assembly/region_block.hpp"

#include <algorithm>

#include "compiler/assembly/barriers.hpp"

namespace supersched::assembly {
namespace {

bool has_word(std::string_view words, std::string_view word) {
  return std::ranges::count(words_of(words), word) > 0;
}

/// Whether the line may make the register that has these names the frame's base.
bool may_unwind_by(const Line& line, std::string_view names) {
  // GCC's labels for tables that it writes out itself, and expressions, may say anything.
  if (line.label.starts_with(".LCFI") || line.mnemonic() == ".cfi_escape") return true;
  if (line.mnemonic() != ".cfi_def_cfa" && line.mnemonic() != ".cfi_def_cfa_register") return false;
  const std::vector<std::string_view> words = words_of(line.statement);
  return words.size() > 1 && has_word(names, words[1]);
}

std::vector<Register> frame_registers_of(const Listing& listing, const Function& function) {
  const bool arm = listing.decoder.architecture() == Architecture::kAArch64;
  std::vector<Register> registers{listing.decoder.register_named(arm ? "SP" : "X2")};
  for (Index k = function.first_line; k < function.end_line; ++k) {
    if (may_unwind_by(listing.lines[k], arm ? "29 w29 x29 fp" : "8 s0 x8 fp")) {
      registers.push_back(listing.decoder.register_named(arm ? "FP" : "X8"));
      break;
    }
  }
  return registers;
}

/// The compiler's literal pools and the global offset table are neither volatile nor written.
bool reads_constant(std::string_view statement) {
  return std::ranges::any_of(std::array{":got_lo12:", ":lo12:.LCPI", "%lo(.LCPI"},
                             [&](auto part) { return statement.find(part) < statement.size(); });
}

InstructionType instruction_type(const Operation& operation) {
  if (operation.flow != Flow::kNext) return InstructionType::kBranch;
  if (operation.loads || operation.stores) return InstructionType::kMemory;
  return operation.integer_only ? InstructionType::kInteger : InstructionType::kFloat;
}

Instruction instruction_of(const Line& line, const Operation& operation, const Machine& machine) {
  Instruction instruction{.class_name = machine.classes[operation.machine_class].name,
                          .latency = operation.latency,
                          .op = std::string(line.statement),
                          .type = instruction_type(operation)};
  std::ranges::replace(instruction.op, '\t', ' ');
  if (operation.first_write < operation.latency) instruction.first_write = operation.first_write;
  return instruction;
}

/// Nothing sinks below a branch, and an exit is reached when all before it has written its results.
void add_branch_edges(Region& region) {
  Block& block = region.block;
  const Index size = count_of(region.lines);
  for (Index first = 0, end = 0; end < size; ++end) {
    if (end + 1 < size && block.instructions[end].type != InstructionType::kBranch) continue;
    if (end + 1 < size) region.side_exits.push_back(region.lines[end]);
    if (region.side_exits.empty()) return;
    const Index marker = count_of(block.instructions);
    block.instructions.push_back({.latency = 0, .exit = 1, .op = "exit", .marker = true});
    for (Index i = first; i <= end; ++i) {
      block.edges.push_back({i, marker, block.instructions[i].latency});
      if (i < end && end + 1 < size) block.edges.push_back({i, end, 0});
    }
    first = end + 1;
  }
}

}  // namespace

RegionMaker::RegionMaker(const Listing& listing, const Function& function, bool no_volatile)
    : listing_(&listing),
      function_(&function),
      no_volatile_(no_volatile),
      live_(listing, function),
      frame_registers_(frame_registers_of(listing, function)) {}

/// The line of whatever the assembler may put next, or the listing's end.
Index RegionMaker::next_instruction(Index line) const {
  for (++line; line < count_of(listing_->lines); ++line) {
    if (listing_->lines[line].has_code()) break;
  }
  return line;
}

/// Cortex-A53 erratum 835769: a 64-bit multiply-add that directly follows a memory access may give
/// a wrong result. So each keeps the instruction that the compiler put before it.
bool RegionMaker::is_accumulate_erratum(Index line) const {
  const std::string& cpu = listing_->decoder.machine().name;
  if ((cpu != "cortex-a53" && cpu != "generic") || line == count_of(listing_->lines)) return false;
  const Line& it = listing_->lines[line];
  const std::vector<std::string_view> words = words_of(it.statement);
  return has_word("madd msub smaddl smsubl umaddl umsubl", lower_mnemonic(it)) &&
         !(words.size() > 1 && (words[1][0] == 'w' || words[1][0] == 'W'));
}

/// An unwind directive describes all that ran before it, and most of all the last instruction. With
/// that one and every change of the frame's base fixed, the description holds at every instruction.
bool RegionMaker::is_fixed(Index line, const Operation& operation) const {
  const Index next = next_instruction(line);
  const auto between = std::span(listing_->lines).first(next).subspan(line + 1);
  return std::ranges::count(between, LineKind::kUnwind, &Line::kind) > 0 ||
         std::ranges::any_of(operation.writes, [&](const Operation::Write& write) {
           return std::ranges::count(frame_registers_, write.reg) > 0;
         });
}

Effects RegionMaker::effects_of(Index line, const Operation& operation) const {
  const bool constant = !operation.stores && reads_constant(listing_->lines[line].statement);
  const bool timed_by_branch =
      !listing_->decoder.machine().classes[operation.machine_class].needs.out_of_order;
  return {.alias = constant ? kConstantMemory : kAnyMemory,
          .reads_memory = operation.loads,
          .writes_memory = operation.stores,
          .may_trap = !is_harmless(operation) || !timed_by_branch,
          .is_volatile = (operation.loads || operation.stores) && !constant && !no_volatile_,
          .is_barrier = is_fixed(line, operation)};
}

Cycle RegionMaker::latency_of(const Dependence& dependence, const Operations& operations) const {
  Cycle latency = 0;
  if (dependence.hazard != Hazard::kTrue) return latency;
  const Operation& reader = *operations[dependence.to];
  for (const Operation::Write& write : operations[dependence.from]->writes) {
    for (const Operation::Read& read : reader.reads) {
      if (write.reg != dependence.reg || read.reg != dependence.reg) continue;
      latency =
          std::max(latency, write.latency - listing_->decoder.forwarding(reader, read, write));
    }
  }
  return latency;
}

std::vector<Dependence> RegionMaker::dependences_of(Region& region,
                                                    const Operations& operations) const {
  DependenceBuilder builder(listing_->decoder.register_count());
  const Index last = count_of(operations) - 1;
  for (Index i = 0; i <= last; ++i) {
    const Operation& operation = *operations[i];
    const Index line = region.lines[i];
    std::vector<Register> defs;
    std::vector<Register> uses;
    for (const Operation::Write& write : operation.writes) defs.push_back(write.reg);
    for (const Operation::Read& read : operation.reads) uses.push_back(read.reg);
    Effects effects = effects_of(line, operation);
    effects.defs = defs;
    effects.uses = uses;
    if (is_accumulate_erratum(line)) {
      (i == 0 ? effects.is_barrier : region.block.instructions[i].joined) = true;
    }
    if (i == last) {
      effects.is_barrier = effects.is_barrier || operation.flow != Flow::kNext ||
                           is_accumulate_erratum(next_instruction(line));
    }
    builder.add(i, effects);
    if (operation.flow == Flow::kConditional) {
      builder.pass_branch(i, [&live = live_.at(operation.target)](Register reg) {
        return std::ranges::binary_search(live, reg);
      });
    }
  }
  return std::move(builder).take();
}

Region RegionMaker::make(std::span<const Index> lines) const {
  Region region{function_->name};
  Block& block = region.block;
  Operations operations;
  for (const Index line : lines) {
    for (const Operation& operation : listing_->operations(line)) {
      block.instructions.push_back(
          instruction_of(listing_->lines[line], operation, listing_->decoder.machine()));
      block.instructions.back().joined = &operation != listing_->operations(line).data();
      region.lines.push_back(line);
      operations.push_back(&operation);
    }
  }
  block.edges = to_edges(dependences_of(region, operations),
                         [&](const Dependence& each) { return latency_of(each, operations); });
  add_branch_edges(region);
  return region;
}

}  // namespace supersched::assembly
