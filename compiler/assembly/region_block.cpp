#include "compiler/assembly/region_block.hpp"

#include <algorithm>
#include <map>

#include <boost/algorithm/string/predicate.hpp>

#include "compiler/assembly/spelling.hpp"
#include "compiler/memory_order.hpp"

namespace supersched::assembly {
namespace {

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
    // What ends the region stays there anyway.
    const bool ends = &it == &code.back() && it.transfers_control();
    if (it.encoding.has_symbol() && redefinitions.affect(statement) && !ends) it.is_fixed = true;
    it.is_rigid = it.is_rigid || (it.transfers_control() && retargeted(it, "", false).empty()) ||
                  it.is_fixed || it.instruction.joined;
    if (it.instruction.joined) (&it)[-1].is_rigid = true;
  }
}

bool is_after_adrp(const Listing& listing, Index k) {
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
void keep_pairs_apart(const RegionCode& code, std::vector<Dependence>& found) {
  const Index last = code.size() - 1;
  for (Index i = 0; i <= last; ++i) {
    const Operation& it = code.operations[i];
    if (i > 0 && code.follows_adrp && boost::contains(it.instruction.op, "lo12:")) {
      found.push_back({0, i, Hazard::kControl, kNoRegister});
    }
    if (i < last && it.mnemonic() == "adrp")
      found.push_back({i, last, Hazard::kControl, kNoRegister});
  }
}

/// The validator tells the auipc instructions of one register apart by their order.
void keep_anchors_in_order(std::span<const Operation> code, std::vector<Dependence>& found) {
  std::map<Register, Index> last;
  for (Index i = 0; i < count_of(code); ++i) {
    if (code[i].mnemonic() != "auipc" || code[i].defs.empty()) continue;
    const auto [entry, is_new] = last.emplace(code[i].defs.front(), i);
    if (!is_new)
      found.push_back({std::exchange(entry->second, i), i, Hazard::kControl, kNoRegister});
  }
}

/// Nothing sinks below a branch, and nothing with an effect rises above one.
void keep_sides(std::span<const Operation> code, std::vector<Dependence>& found) {
  for (Index i = 0, branch = kAbsent; i < count_of(code); ++i) {
    const Operation& it = code[i];
    if (it.transfers_control()) {
      for (Index k = std::max(branch, 0); k < i; ++k)
        found.push_back({k, i, Hazard::kControl, kNoRegister});
      branch = i;
    } else if (branch != kAbsent && (it.may_trap || it.accesses_memory() || it.is_fixed)) {
      found.push_back({branch, i, Hazard::kControl, kNoRegister});
    }
  }
}

RegisterSet live_in_successors(const AnalysedFunction& owner, Index block, Index but) {
  RegisterSet live;
  for (const Successor& next : owner.function.blocks[block].successors) {
    if (next.block == but) continue;
    RegisterSet both;
    std::ranges::set_union(live, owner.live_in[next.block], std::back_inserter(both));
    live = std::move(both);
  }
  return live;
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

RegionCode::RegionCode(const Listing& listing, const CodeRegion& region)
    : decoder(listing.decoder), is_loop(region.is_loop()) {
  const AnalysedFunction& owner = *region.owner;
  for (Index b = region.first_block; b <= region.last_block; ++b) {
    const std::vector<Operation>& own = owner.function.blocks[b].operations;
    operations.insert(operations.end(), own.begin(), own.end());
    if (b == region.last_block) break;
    const RegisterSet live = live_in_successors(owner, b, b + 1);
    operations.back().uses.insert(operations.back().uses.end(), live.begin(), live.end());
  }
  live_out = live_in_successors(owner, region.last_block, is_loop ? region.first_block : kAbsent);
  follows_adrp = decoder->is_arm() && is_after_adrp(listing, operations.front().statement);
  fix_in_place(listing, operations);
}

std::vector<Dependence> RegionCode::dependences(int trips) const {
  std::vector<const Operation*> trip;
  for (const Operation& it : operations) trip.push_back(&it);
  std::vector<Dependence> found = register_dependences(trip, decoder->register_count(), trips > 1);
  std::ranges::copy(memory_order(operations, trips), std::back_inserter(found));
  keep_pairs_apart(*this, found);
  keep_anchors_in_order(operations, found);
  if (trips == 1) keep_sides(operations, found);
  return found;
}

Cycle RegionCode::latency(const Dependence& it) const {
  if (it.reg == kNoRegister) return 0;
  return decoder->latency(operations[it.from], operations[it.to], it.hazard, it.reg);
}

/// An exit is reached when all before it has written its results.
Block RegionCode::to_block(std::span<const Dependence> dependences) const {
  Block block{.edges = to_edges(dependences, [&](const Dependence& it) { return latency(it); })};
  for (const Operation& it : operations) block.instructions.push_back(it.instruction);
  for (Index first = 0, end = 0; end < size(); ++end) {
    if (end + 1 < size() ? !operations[end].transfers_control() : first == 0) continue;
    const Index marker = count_of(block.instructions);
    block.instructions.push_back({.latency = 0, .exit = 1, .op = "exit", .marker = true});
    for (; first <= end; ++first) {
      block.edges.push_back({first, marker, operations[first].instruction.latency});
    }
  }
  return block;
}

void lower_to_block(const Listing& listing, CodeRegion& region) {
  const RegionCode code(listing, region);
  for (const Operation& it : code.operations) {
    region.statements.push_back(it.statement);
    if (it.transfers_control() && &it != &code.operations.back())
      region.side_exits.push_back(it.statement);
  }
  region.block = code.to_block(code.dependences());
}

}  // namespace supersched::assembly
