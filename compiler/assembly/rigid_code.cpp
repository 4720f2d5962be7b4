#include "compiler/assembly/rigid_code.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "compiler/assembly/control_flow.hpp"

namespace supersched::assembly {
namespace {

/// An operation, by its block and its position there.
using Place = std::pair<Index, Index>;

/// Follows the register of an indirect jump back to where its value comes from. A pointer that is
/// loaded, passed in or taken from a symbol is a label's; arithmetic on it leads anywhere, unless
/// it adds an entry of a jump table.
class JumpTracer {
 public:
  JumpTracer(const Listing& listing, const FunctionRange& range)
      : listing_(listing),
        function_(control_flow_of(listing, range)),
        predecessors_(find_predecessors(function_)),
        has_offset_table_(function_.blocks[kDispatch].successors.size() > 1) {
    // If memory holds a label's whole address, what is loaded may be the base and not the entry.
    bool past_entry = false;
    for (Index k = range.first; k < range.end; ++k) {
      const Statement& it = listing.statements[k];
      past_entry = past_entry || it.has_code();
      if (past_entry && it.symbol != kAbsent && listing.uses[it.symbol].whole &&
          listing.code_label(it.symbol) != kAbsent) {
        has_offset_table_ = false;
      }
    }
  }

  /// The statements that take part in the first jump that is computed, the jump first; or none.
  [[nodiscard]] std::vector<Index> computed_jump() const {
    for (Index b = kFirstOwn; b < count_of(function_.blocks); ++b) {
      const std::vector<Operation>& operations = function_.blocks[b].operations;
      if (operations.empty() || operations.back().flow != Flow::kIndirect) continue;
      std::vector<Index> slice = slice_if_computed({b, count_of(operations) - 1});
      if (!slice.empty()) return slice;
    }
    return {};
  }

 private:
  [[nodiscard]] const Operation& at(Place place) const {
    return function_.blocks[place.first].operations[place.second];
  }

  /// Those whose value of the register may reach the place, with no call or table in between.
  [[nodiscard]] std::vector<Place> writers(Place place, Register reg) const {
    std::vector<Place> found;
    std::set<Index> seen{kDispatch};
    for (std::vector<Place> pending{place}; !pending.empty();) {
      auto [block, position] = pending.back();
      pending.pop_back();
      while (--position >= 0 && !at({block, position}).is_call() &&
             std::ranges::count(at({block, position}).defs, reg) == 0) {
      }
      if (position >= 0) {
        if (!at({block, position}).is_call()) found.emplace_back(block, position);
        continue;
      }
      for (const Index before : predecessors_[block]) {
        if (!seen.insert(before).second) continue;
        pending.emplace_back(before, count_of(function_.blocks[before].operations));
      }
    }
    return found;
  }

  /// A table's entry may be widened and scaled on its way.
  // NOLINTNEXTLINE(misc-no-recursion): `steps` limits it.
  [[nodiscard]] bool is_loaded(Place place, Register reg, int steps = 3) const {
    const std::vector<Place> all = writers(place, reg);
    for (const Place& writer : all) {
      const Operation& it = at(writer);
      if (it.memory.reads) continue;
      if (steps == 0 || it.uses.size() != 1 || !is_loaded(writer, it.uses[0], steps - 1))
        return false;
    }
    return !all.empty();
  }

  [[nodiscard]] bool keeps_pointer(const Operation& it) const {
    const auto is = [&](std::string_view start) { return it.mnemonic().starts_with(start); };
    return it.uses.empty() || !listing_.statements[it.statement].references.empty() ||
           it.mnemonic() == "mov" ||
           std::ranges::any_of(std::array{"mv", "fmov", "fmv", "csel", "pac", "aut", "xpac"}, is);
  }

  [[nodiscard]] std::vector<Index> slice_if_computed(Place jump) const {
    bool computed = false;
    std::vector<Index> slice;
    std::set<Place> seen{jump};
    for (std::vector<Place> pending{jump}; !pending.empty();) {
      const Place place = pending.back();
      pending.pop_back();
      const Operation& it = at(place);
      slice.push_back(it.statement);
      if (it.memory.reads) continue;
      std::vector<Register> followed = listing_.statements[it.statement].operations.size() == 1
                                           ? listing_.statements[it.statement].operations[0].uses
                                           : it.uses;
      std::erase(followed, listing_.decoder->flags);
      if (place == jump) {
        // RISC-V's jumps add an offset of their own.
        computed = std::ranges::any_of(it.encoding.operands, [](const Operand& each) {
          return each.kind == Operand::Kind::kImmediate && each.value != 0;
        });
        followed.resize(std::min<std::size_t>(followed.size(), 1));
      } else if (!keeps_pointer(it)) {
        const auto entries =
            std::erase_if(followed, [&](Register reg) { return is_loaded(place, reg); });
        computed = computed || !has_offset_table_ || entries == 0 || it.uses.size() < 2;
      }
      for (const Register reg : followed) {
        for (const Place& writer : writers(place, reg)) {
          if (seen.insert(writer).second) pending.push_back(writer);
        }
      }
    }
    return computed ? slice : std::vector<Index>{};
  }

  const Listing& listing_;
  Function function_;
  Predecessors predecessors_;
  bool has_offset_table_;
};

/// For each function that must stay as it is, the reason.
class RigidFunctions {
 public:
  explicit RigidFunctions(const Listing& listing) : listing_(listing) {
    std::vector<const Statement*> last_code(listing.sections.size());
    for (Index k = 0; k < count_of(listing.statements); ++k) {
      const Statement& it = listing.statements[k];
      if (it.by_distance && counts_as_code(it, last_code[it.section])) {
        hold(k, k, "counts on the distance between instructions");
      }
      if (it.has_code()) last_code[it.section] = &it;
      for (const Reference& reference : it.references) follow(k, reference);
      follow_table(k);
    }
    for (const FunctionRange& range : listing.functions) follow_jumps(range);
  }

  std::map<const FunctionRange*, std::string> reasons;

 private:
  /// Data does where control runs into it.
  static bool counts_as_code(const Statement& it, const Statement* last_code) {
    if (it.has_code()) return true;
    if (last_code == nullptr) return it.symbol == kAbsent && it.kind != StatementKind::kData;
    return it.kind != StatementKind::kData || last_code->operations.empty() ||
           last_code->operations.back().falls_through();
  }

  /// With the function go its neighbours, as far as no size says where one ends.
  void hold(Index statement, Index cause, std::string_view what) {
    if (statement == kAbsent) return;
    const FunctionRange* range = &listing_.function_at(statement);
    if (reasons.contains(range)) return;
    while (range != &listing_.functions.front() && !range[-1].is_sized && !range->is_sized) --range;
    const std::string reason = fmt::format("line {} {}", listing_.statements[cause].line, what);
    for (reasons.emplace(range, reason);
         !range->is_sized && range != &listing_.functions.back() && !range[1].is_sized;) {
      reasons.emplace(++range, reason);
    }
  }

  [[nodiscard]] bool is_entry(Index symbol) const {
    const FunctionRange& owner = listing_.function_at(listing_.symbols[symbol].label);
    return std::ranges::count(owner.names, listing_.symbols[symbol].name) > 0;
  }

  void follow(Index k, const Reference& reference) {
    const Statement& it = listing_.statements[k];
    const Index label = listing_.code_label(reference.symbol);
    const bool goes_there = !it.operations.empty() && (it.operations.back().is_call() ||
                                                       it.operations.back().transfers_control());
    if (reference.displaced) {
      hold(goes_there ? listing_.symbols[reference.symbol].label : label, k,
           "names a place by its distance from a label");
    }
    if (label == kAbsent || !it.has_code() || goes_there || names_anchor(it)) return;
    // A pointer to a whole function is an ordinary value. One into a function is there for a jump.
    if (is_entry(reference.symbol)) {
      if (adds_to_result(k)) hold(label, k, "takes an address that is then added to");
    } else if (!listing_.uses[reference.symbol].table) {
      hold(label, k, "takes the address of a label that no table names");
    }
  }

  /// Whether one of the next instructions adds to the address that this one makes.
  [[nodiscard]] bool adds_to_result(Index k) const {
    constexpr int kLookAhead = 32;
    const std::vector<Operation>& maker = listing_.statements[k].operations;
    if (maker.empty() || maker.back().defs.empty()) return false;
    const Register address = maker.back().defs.front();
    for (int step = 0; step < kLookAhead && (k = listing_.next_content[k]) != kAbsent; ++step) {
      const Statement& statement = listing_.statements[k];
      for (const Operation& it : statement.operations) {
        const bool adds = it.mnemonic().starts_with("add") || it.mnemonic().starts_with("sub");
        if (adds && statement.references.empty() && std::ranges::count(it.uses, address) > 0)
          return true;
        if (it.is_call() || !it.falls_through() || std::ranges::count(it.defs, address) > 0)
          return false;
      }
    }
    return false;
  }

  /// A table explains a jump only if labels make up all its entries.
  void follow_table(Index k) {
    const Statement& it = listing_.statements[k];
    if (it.kind == StatementKind::kComment) return;
    if (it.kind != StatementKind::kData) table_ = {};
    table_.has_number = table_.has_number || it.has_number;
    for (const Reference& each : it.references) {
      const Index label = listing_.code_label(each.symbol);
      if (it.kind == StatementKind::kData && use_in(listing_.section_of(it)) == &LabelUse::table &&
          label != kAbsent && !is_entry(each.symbol)) {
        table_.label = label;
      }
    }
    if (table_.has_number)
      hold(table_.label, k, "is in a jump table that has numbers as well as labels");
  }

  void follow_jumps(const FunctionRange& range) {
    const std::vector<Index> slice = JumpTracer(listing_, range).computed_jump();
    if (slice.empty()) return;
    constexpr std::string_view kWhat = "is a computed jump that no table of labels explains";
    hold(slice.front(), slice.front(), kWhat);
    for (const Index k : slice) {
      for (const Reference& each : listing_.statements[k].references) {
        hold(listing_.code_label(each.symbol), slice.front(), kWhat);
      }
    }
    // The address may be a caller's, be that the return address or an argument.
    for (Index k = 0; k < count_of(listing_.statements); ++k) {
      for (const Reference& each : listing_.statements[k].references) {
        const Index label = listing_.symbols[each.symbol].label;
        if (listing_.statements[k].has_code() && label >= range.first && label < range.end) {
          hold(k, slice.front(), kWhat);
        }
      }
    }
  }

  struct Table {
    Index label = kAbsent;
    bool has_number = false;
  };

  const Listing& listing_;
  Table table_;  // It describes the data since the last other statement.
};

}  // namespace

void hold_rigid_functions(Listing& listing) {
  const RigidFunctions rigid(listing);
  for (const auto& [range, reason] : rigid.reasons) {
    for (Index k = range->first; k < range->end; ++k) {
      Statement& it = listing.statements[k];
      if (it.kind == StatementKind::kInstruction) it.make_barrier(Barrier::kPositional, reason);
    }
  }
}

}  // namespace supersched::assembly
