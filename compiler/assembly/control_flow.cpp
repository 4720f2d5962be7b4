#include "compiler/assembly/control_flow.hpp"

#include <map>
#include <set>

#include "compiler/assembly/calling_convention.hpp"

namespace supersched::assembly {
namespace {

/// Longer straight code is cut, so that the time to schedule it grows in step with the file.
constexpr Index kLongestBlock = 1000;

class FlowBuilder {
 public:
  FlowBuilder(const Listing& listing, const FunctionRange& range)
      : listing_(listing), range_(range) {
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
    if (is_opaque) add_edge(last(), way_out(statement));
    if (!statement.has_code()) {
      if (is_opaque) start_block();
      return;
    }
    past_entry_ = true;
    for (const Operation& operation : statement.operations) {
      Operation& copy = blocks_.back().operations.emplace_back(operation);
      for (const Register reg : copy.defs) {
        if (reg >= kNumberedRegisters) others_.insert(reg);
      }
      if (is_opaque) copy.uses.insert(copy.uses.end(), copy.defs.begin(), copy.defs.end());
    }
    const Operation* const end =
        statement.operations.empty() ? nullptr : &statement.operations.back();
    const bool leaves = end != nullptr && end->transfers_control();
    if (leaves && end->flow == Flow::kIndirect) {
      add_edge(last(), end->mnemonic().starts_with("ret") ? caller_ : kDispatch);
    } else if (leaves) {
      jumps_.emplace_back(last(), &statement);
    }
    if (leaves || is_opaque) start_block(!leaves || end->falls_through());
  }

  std::vector<BasicBlock> take() && {
    add_edge(last(), kAnywhere);
    for (const auto& [block, jump] : jumps_) {
      const bool is_plain = jump->references.size() == 1 && !jump->references[0].displaced;
      const Index symbol = is_plain ? jump->references[0].symbol : kAbsent;
      const auto found = labels_.find(symbol);
      if (found != labels_.end()) add_edge(block, found->second);
      // The linker may put another definition in the place of a global one.
      if (found == labels_.end() || listing_.symbols[symbol].is_global) {
        add_edge(block, caller_ == kCaller ? way_out(*jump) : kAnywhere);
      }
    }
    const CallingConvention& convention = convention_of(*listing_.decoder);
    const RegisterMask reserved = listing_.promises_of(range_).reserved;
    read_all_but(kAnywhere, 0);
    read_all_but(kCallee, convention.unread_by_callee & ~reserved);
    read_all_but(kCaller, convention.unread_by_caller & ~reserved);
    return std::move(blocks_);
  }

 private:
  [[nodiscard]] Index last() const { return count_of(blocks_) - 1; }
  [[nodiscard]] Index way_out(const Statement& statement) const {
    return reaches_standard_function(listing_, range_, statement) ? kCallee : kAnywhere;
  }
  void read_all_but(OuterBlock block, RegisterMask unread) {
    std::vector<Register>& uses = blocks_[block].operations.emplace_back().uses;
    for (Register reg = 0; reg < kNumberedRegisters; ++reg) {
      if ((unread & mask_of(reg)) == 0) uses.push_back(reg);
    }
    for (const Register reg : others_) {
      if (block == kAnywhere || reg != listing_.decoder->flags) uses.push_back(reg);
    }
  }
  void add_edge(Index from, Index to) { blocks_[from].successors.push_back({to}); }
  void start_block(bool falls_in = true) {
    if (falls_in) add_edge(last(), last() + 1);
    blocks_.emplace_back();
  }

  const Listing& listing_;
  const FunctionRange& range_;
  Index caller_ = returns_by_convention(listing_, range_) ? kCaller : kAnywhere;
  std::vector<BasicBlock> blocks_;
  std::map<Index, Index> labels_;                          // They lead from a symbol to its block.
  std::vector<std::pair<Index, const Statement*>> jumps_;  // Each ends that block.
  std::set<Register> others_;  // They are written, and have no number in a file.
  bool past_entry_ = false;    // A table of pointers to whole functions is no jump table.
};

}  // namespace

Function control_flow_of(const Listing& listing, const FunctionRange& range) {
  Index end = range.end;
  while (end > range.first && !listing.statements[end - 1].has_code()) --end;
  FlowBuilder builder(listing, range);
  for (Index k = range.first; k < end; ++k) builder.add(listing.statements[k]);
  return {.name = range.names.front(), .blocks = std::move(builder).take()};
}

}  // namespace supersched::assembly
