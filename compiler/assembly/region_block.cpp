#include "compiler/assembly/region_block.hpp"

#include <algorithm>

#include <boost/algorithm/string/predicate.hpp>

#include "compiler/regions/region_graph.hpp"

namespace supersched::assembly {
namespace {

bool has_symbol(const Operation& operation) {
  return std::ranges::count(operation.encoding.operands, Operand::Kind::kSymbol, &Operand::kind) >
         0;
}

void fix_in_place(const Listing& listing, std::span<Operation> code) {
  // An instruction that is joined to one outside the region stays at its edge.
  if (std::exchange(code.front().instruction.joined, false)) code.front().is_fixed = true;
  if (const Index next = listing.next_content[code.back().statement]; next != kAbsent) {
    const std::vector<Operation>& after = listing.statements[next].operations;
    if (!after.empty() && after.front().instruction.joined) code.back().is_fixed = true;
  }
  // LLVM's spelling of a symbol may not be the user's, so such an operand is never filled in.
  const Redefinitions redefinitions(listing, code.front().statement, code.back().statement);
  for (Operation& it : code) {
    const Statement& statement = listing.statements[it.statement];
    if (has_symbol(it) && redefinitions.affect(statement)) it.is_fixed = true;
  }
}

bool follows_adrp(const Listing& listing, Index k) {
  const Index section = listing.statements[k].section;
  while (--k >= 0) {
    const Statement& it = listing.statements[k];
    if (it.section != section || !it.has_code()) continue;
    return it.operations.empty() || it.operations.back().mnemonic() == "adrp";
  }
  return false;
}

/// A linker relaxes an adrp and the instruction after it that adds the address's low half, even if
/// a branch leads to the second. So the two must not meet at an edge of the region.
void keep_pairs_apart(const Listing& listing, std::span<const Operation> code, Block& block) {
  const Index last = count_of(code) - 1;
  for (Index i = 0; i <= last; ++i) {
    if (i > 0 && boost::contains(code[i].instruction.op, "lo12:") &&
        follows_adrp(listing, code[0].statement)) {
      block.edges.push_back({0, i, 0});
    }
    if (i < last && code[i].mnemonic() == "adrp") block.edges.push_back({i, last, 0});
  }
}

/// Nothing sinks below a branch, and an exit is reached when all before it has written its results.
void add_branch_edges(std::span<const Operation> code, CodeRegion& region) {
  Block& block = region.block;
  const Index size = count_of(code);
  for (Index first = 0, end = 0; end < size; ++end) {
    const bool branches = code[end].transfers_control();
    if (end + 1 < size && !branches) continue;
    for (Index i = std::max(first - 1, 0); branches && i < end; ++i)
      block.edges.push_back({i, end, 0});
    if (end + 1 < size) region.side_exits.push_back(code[end].statement);
    if (region.side_exits.empty()) return;
    const Index marker = count_of(block.instructions);
    block.instructions.push_back({.latency = 0, .exit = 1, .op = "exit", .marker = true});
    for (Index i = first; i <= end; ++i)
      block.edges.push_back({i, marker, code[i].instruction.latency});
    first = end + 1;
  }
}

}  // namespace

Redefinitions::Redefinitions(const Listing& listing, Index first, Index last) {
  for (const Statement& it : std::span(listing.statements).first(last).subspan(first)) {
    if (it.kind == StatementKind::kDefinition) names_.push_back(listing.symbols[it.symbol].name);
  }
  std::ranges::sort(names_);
  names_.erase(std::ranges::unique(names_).begin(), names_.end());
}

bool Redefinitions::affect(const Statement& statement) const {
  if (!names_.empty() && !statement.references.empty()) return true;
  const std::string_view operands =
      std::string_view(statement.body).substr(statement.first_word().size());
  return std::ranges::any_of(names_, [&](auto name) { return boost::icontains(operands, name); });
}

void lower_to_block(const Listing& listing, CodeRegion& region) {
  RegionShape shape;
  for (Index b = region.first_block; b <= region.last_block; ++b)
    shape.push_back({b, count_of(shape) - 1});
  Region cut = cut_region(region.owner->function, region.owner->live_in, shape);
  const Index size = count_of(cut.operations) - (cut.operations.back().instruction.marker ? 1 : 0);
  const std::span code = std::span(cut.operations).first(size);
  fix_in_place(listing, code);

  std::vector<Dependence> dependences = find_flow(cut, /*speculate_loads=*/false).dependences;
  std::erase_if(dependences, [&](const Dependence& each) { return each.to >= size; });
  Block& block = region.block;
  block.edges = to_edges(dependences, [&](const Dependence& each) {
    if (each.reg == kNoRegister) return 0;
    return listing.decoder->latency(code[each.from], code[each.to], each.hazard,
                                    cut.outer_registers[each.reg]);
  });
  for (const Operation& it : code) {
    region.statements.push_back(it.statement);
    Instruction& instruction = block.instructions.emplace_back(it.instruction);
    instruction.node = 0;
    instruction.exit.reset();
  }
  keep_pairs_apart(listing, code, block);
  add_branch_edges(code, region);
  merge_parallel_edges(block.edges);
}

}  // namespace supersched::assembly
