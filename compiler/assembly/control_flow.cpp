#include "compiler/assembly/control_flow.hpp"

#include <map>
#include <set>

namespace supersched::assembly {
namespace {

/// Longer straight code is cut, so that the time to schedule it grows in step with the file.
constexpr Index kLongestBlock = 1000;

class FlowBuilder {
 public:
  explicit FlowBuilder(const Listing& listing) : listing_(listing) {
    blocks_.resize(kFirstOwn + 1);
    add_edge(kEntry, kFirstOwn);
    add_edge(kDispatch, kAnywhere);
  }

  void add(const Statement& statement) {
    const bool is_opaque = statement.kind > StatementKind::kAlignment;
    if (statement.kind >= StatementKind::kLabel ||
        count_of(blocks_.back().operations) >= kLongestBlock) {
      start_block();
    }
    if (statement.kind == StatementKind::kLabel && statement.symbol != kAbsent) {
      labels_[statement.symbol] = last();
      if (listing_.uses[statement.symbol].table && past_entry_) add_edge(kDispatch, last());
    }
    if (is_opaque) add_edge(last(), kAnywhere);
    if (!statement.has_code()) {
      if (is_opaque) start_block();
      return;
    }
    past_entry_ = true;
    for (const Operation& operation : statement.operations) {
      Operation& copy = blocks_.back().operations.emplace_back(operation);
      written_.insert(copy.defs.begin(), copy.defs.end());
      if (is_opaque) copy.uses.insert(copy.uses.end(), copy.defs.begin(), copy.defs.end());
    }
    const Operation* const end =
        statement.operations.empty() ? nullptr : &statement.operations.back();
    const bool leaves = end != nullptr && end->transfers_control();
    if (leaves && end->flow == Flow::kIndirect) {
      add_edge(last(), end->mnemonic().starts_with("ret") ? kAnywhere : kDispatch);
    } else if (leaves) {
      const bool is_plain = statement.references.size() == 1 && !statement.references[0].displaced;
      jumps_.emplace_back(last(), is_plain ? statement.references[0].symbol : kAbsent);
    }
    if (leaves || is_opaque) start_block(!leaves || end->falls_through());
  }

  std::vector<BasicBlock> take() && {
    add_edge(last(), kAnywhere);
    for (const auto& [block, symbol] : jumps_) {
      const auto found = labels_.find(symbol);
      if (found != labels_.end()) add_edge(block, found->second);
      // The linker may put another definition in the place of a global one.
      if (found == labels_.end() || listing_.symbols[symbol].is_global) add_edge(block, kAnywhere);
    }
    blocks_[kAnywhere].operations.push_back({.uses = {written_.begin(), written_.end()}});
    return std::move(blocks_);
  }

 private:
  [[nodiscard]] Index last() const { return count_of(blocks_) - 1; }
  void add_edge(Index from, Index to) { blocks_[from].successors.push_back({to}); }
  void start_block(bool falls_in = true) {
    if (falls_in) add_edge(last(), last() + 1);
    blocks_.emplace_back();
  }

  const Listing& listing_;
  std::vector<BasicBlock> blocks_;
  std::map<Index, Index> labels_;               // They lead from a symbol to its block.
  std::vector<std::pair<Index, Index>> jumps_;  // Each is a block and the symbol that it goes to.
  std::set<Register> written_;
  bool past_entry_ = false;  // A table of pointers to whole functions is no jump table.
};

}  // namespace

Function control_flow_of(const Listing& listing, const FunctionRange& range) {
  Index end = range.end;
  while (end > range.first && !listing.statements[end - 1].has_code()) --end;
  FlowBuilder builder(listing);
  for (Index k = range.first; k < end; ++k) builder.add(listing.statements[k]);
  return {.name = range.names.front(), .blocks = std::move(builder).take()};
}

}  // namespace supersched::assembly
