#include "compiler/assembly/barriers.hpp"

#include <algorithm>

#include <boost/algorithm/string/case_conv.hpp>

namespace supersched::assembly {
namespace {

using Texts = std::initializer_list<std::string_view>;

bool starts_with_any(std::string_view text, Texts starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

bool holds_any(std::string_view text, Texts parts) {
  return std::ranges::any_of(parts, [&](auto part) { return text.find(part) < text.size(); });
}

Barrier aarch64_barrier(std::string_view text, std::string_view previous) {
  if (holds_any(text, {":tlsdesc", ":tprel", ":dtprel", ":gottprel", ":tlsgd", ":tlsld"})) {
    return Barrier::kThreadLocal;
  }
  if (starts_with_any(text, {"lda", "ldx", "ldlar", "stl", "stx", "cas", "swp", "dmb", "dsb", "isb",
                             "clrex"})) {
    return Barrier::kAtomic;
  }
  if (starts_with_any(text, {"msr", "mrs", "pac", "aut", "xpac"})) return Barrier::kSystem;
  return text.starts_with("movprfx") || previous == "movprfx" ? Barrier::kPositional
                                                              : Barrier::kNone;
}

Barrier riscv_barrier(std::string_view text, bool anchored) {
  if (holds_any(text, {"%tprel", "%tls"}) || text.starts_with("la.tls")) {
    return Barrier::kThreadLocal;
  }
  if (starts_with_any(text, {"lr.", "sc.", "amo", "fence"})) return Barrier::kAtomic;
  // A vector operand stands for a group of registers, whose size only the last vsetvli tells.
  if (text.starts_with('v')) return Barrier::kUnmodelled;
  // Its label is what the other half of the address is relative to.
  return text.starts_with("auipc") != anchored ? Barrier::kPositional : Barrier::kNone;
}

Barrier barrier_in_tables(const Operation& operation) {
  if (operation.loads && operation.stores) return Barrier::kAtomic;
  if (operation.machine_class == kNoClass) return Barrier::kUnmodelled;
  if (operation.flow == Flow::kJump || operation.flow == Flow::kIndirect) return Barrier::kNone;
  const bool does_nothing_known =
      operation.writes.empty() && !operation.stores && operation.flow == Flow::kNext;
  return operation.has_side_effects || does_nothing_known ? Barrier::kSystem : Barrier::kNone;
}

}  // namespace

Barrier barrier_of(const Line& line, std::span<const Operation> operations,
                   std::string_view previous, Architecture architecture) {
  const std::string text = boost::algorithm::to_lower_copy(std::string(line.statement));
  const Barrier listed = architecture == Architecture::kAArch64
                             ? aarch64_barrier(text, previous)
                             : riscv_barrier(text, line.anchored);
  if (listed != Barrier::kNone) return listed;
  if (operations.empty()) return Barrier::kUnparsed;
  if (operations.back().flow == Flow::kCall) return Barrier::kNone;
  for (const Operation& operation : operations) {
    if (const Barrier found = barrier_in_tables(operation); found != Barrier::kNone) return found;
    if (operations.size() > 1 && operation.flow != Flow::kNext) return Barrier::kUnmodelled;
  }
  return Barrier::kNone;
}

bool counts_on_distance(const Line& line, std::span<const Operation> operations) {
  if (line.mnemonic() == ".reloc") return true;
  if (!line.has_code()) return false;
  const std::vector<std::string_view> words = words_of(line.statement);
  return std::ranges::any_of(operations, &Operation::numeric_offset) ||
         std::ranges::count(words, ".") > 0 ||
         (lower_mnemonic(line) == "auipc" && !holds_any(line.statement, {"%"}));
}

std::string lower_mnemonic(const Line& line) {
  return boost::algorithm::to_lower_copy(std::string(line.mnemonic()));
}

}  // namespace supersched::assembly
