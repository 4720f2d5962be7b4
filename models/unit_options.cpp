#include "models/unit_options.hpp"

#include <algorithm>
#include <bit>

#include <boost/container/static_vector.hpp>
#include <fmt/format.h>

#include "models/input_error.hpp"
#include "models/limits.hpp"

namespace supersched {
namespace {

using UnitSets = boost::container::static_vector<UnitSet, limits::kUnitKinds>;

Cycle hold_on(const UnitOption& option, Index unit) {
  const auto use = std::ranges::find(option, unit, &UnitUse::unit);
  return use == option.end() ? 0 : use->cycles;
}

bool holds_no_more(const UnitOption& a, const UnitOption& b) {
  return std::ranges::all_of(a, [&](UnitUse use) { return use.cycles <= hold_on(b, use.unit); });
}

/// Whether the options differ only in one unit each, which is held for one cycle.
bool chooses_a_slot(const KindOptions& kind) {
  return kind.choice == 0 || std::ranges::all_of(kind.options, [&](const auto& option) {
           Cycle chosen = 0;
           for (const UnitUse& use : option.uses)
             chosen += (kind.choice & unit_bit(use.unit)) != 0 ? use.cycles : 0;
           return chosen == 1;
         });
}

/// Of the units among which the kind chooses, the one that each option holds longest, or shortest.
template <class Compare>
UnitSet extreme_units(const KindOptions& kind, Compare is_further) {
  UnitSet units = 0;
  for (const auto& option : kind.options) {
    const UnitUse* extreme = nullptr;
    for (const UnitUse& use : option.uses) {
      if ((kind.choice & unit_bit(use.unit)) != 0 &&
          (extreme == nullptr || is_further(use.cycles, extreme->cycles)))
        extreme = &use;
    }
    if (extreme != nullptr) units |= unit_bit(extreme->unit);
  }
  return units;
}

/// Adds the unions of choices that overlap. False if there is no room for them all. Where options
/// differ in several units, a set with just one from each is scarcer than their whole choice.
bool add_unions(std::span<const KindOptions> kinds, UnitSets& sets) {
  bool complete = true;
  const auto add = [&](UnitSet set) {
    if (set == 0 || std::ranges::find(sets, set) != sets.end()) return;
    complete = complete && sets.size() < UnitSets::capacity();
    if (complete) sets.push_back(set);
  };
  const std::size_t first_union = sets.size();
  for (const KindOptions& kind : kinds) {
    add(extreme_units(kind, std::greater_equal{}));
    add(extreme_units(kind, std::less{}));
    add(kind.choice);
  }
  for (std::size_t s = first_union; s < sets.size(); ++s) {
    for (const KindOptions& kind : kinds) {
      if ((kind.choice & sets[s]) != 0) add(kind.choice | sets[s]);
    }
  }
  return complete;
}

/// Every option holds `amount` units of a set for `length` cycles, and one for `longest`.
struct LeastHold {
  int amount = limits::kUnitKinds;
  Cycle length = kNever;
  Cycle longest = kNever;
};

LeastHold least_hold(const KindOptions& kind, UnitSet set) {
  const auto is_in_set = [&](const UnitUse& use) { return (set & unit_bit(use.unit)) != 0; };
  LeastHold least;
  for (const auto& option : kind.options) {
    const auto units = static_cast<int>(std::ranges::count_if(option.uses, is_in_set));
    if (units == 0) return {0, 0, 0};
    least.amount = std::min(least.amount, units);
  }
  for (const auto& option : kind.options) {
    boost::container::static_vector<Cycle, limits::kUnitKinds> holds;
    for (const UnitUse& use : option.uses) {
      if (is_in_set(use)) holds.push_back(use.cycles);
    }
    std::ranges::sort(holds, std::greater{});
    least.length = std::min(least.length, holds[least.amount - 1]);
    least.longest = std::min(least.longest, holds.front());
  }
  return least;
}

int units_in(UnitSet set, const Machine& machine) {
  int count = 0;
  for (; set != 0; set &= set - 1) count += machine.units[std::countr_zero(set)].count;
  return count;
}

void require_short_holds(const Problem& problem) {
  std::int64_t held = 0;
  for (Index i = 0; i < problem.instruction_count; ++i) held += problem.kind_of(i).occupancy;
  const std::int64_t most = std::min<std::int64_t>(limits::kSerialLength,
                                                   limits::kPathCycles / problem.tree.path_count());
  if (held <= most) return;
  throw InputError(fmt::format(
      "one after another, the instructions hold their units for {} cycles, but the limit is {}",
      held, most));
}

}  // namespace

KindOptions::KindOptions(std::span<const UnitOption> all) {
  options.reserve(all.size());
  for (Index k = 0; k < count_of(all); ++k) {
    if (std::ranges::any_of(options, [&](auto& kept) { return holds_no_more(kept.uses, all[k]); }))
      continue;
    std::erase_if(options, [&](const Option& kept) { return holds_no_more(all[k], kept.uses); });
    options.push_back({k, all[k]});
  }
  for (const Option& option : options) {
    for (const UnitUse& use : option.uses) {
      longest_hold = std::max(longest_hold, use.cycles);
      const auto differs = [&](auto& other) { return hold_on(other.uses, use.unit) != use.cycles; };
      if (std::ranges::any_of(options, differs)) choice |= unit_bit(use.unit);
    }
  }
}

void reserve_for_options(Problem& problem, const Machine& machine, UnitOptions options) {
  const std::span<const KindOptions> kinds = options.by_kind;
  if (problem.has(Rule::kTree) && std::ranges::any_of(kinds, &KindOptions::choice))
    throw InputError("a treegion that forks cannot have a class with a choice of options");
  require_short_holds(problem);
  UnitSets sets;
  for (Index unit = 0; unit < options.unit_count; ++unit) sets.push_back(unit_bit(unit));
  bool exact = add_unions(kinds, sets) && std::ranges::all_of(kinds, chooses_a_slot);

  const Index slots = count_of(sets);
  problem.capacity.reserve(slots + 1);
  for (const UnitSet set : sets) problem.capacity.push_back(units_in(set, machine));
  problem.capacity.push_back(machine.issue_width);

  std::vector<LeastHold> holds(kinds.size() * slots, {0, 0, 0});
  std::array<bool, limits::kUnitKinds> scarce{};
  for (Index k = 0; k < count_of(kinds); ++k) {
    for (Index r = 0; r < slots && !kinds[k].options.empty(); ++r) {
      const LeastHold hold = holds[k * slots + r] = least_hold(kinds[k], sets[r]);
      exact = exact && hold.length == hold.longest;
      scarce[r] =
          scarce[r] || hold.length > 1 || hold.amount * machine.issue_width > problem.capacity[r];
    }
  }

  std::vector<Reservation>& reservations = problem.reservations;
  reservations.reserve(4 * kinds.size());
  for (Index k = 0; k < count_of(problem.kinds); ++k) {
    Kind& kind = problem.kinds[k];
    kind.first_reservation = count_of(reservations);
    if (kind.unit == kNoUnit) continue;
    for (Index r = 0; r < slots; ++r) {
      if (sets[r] == kinds[k].choice) kind.unit = r;
      if (!scarce[r]) continue;
      const LeastHold& hold = holds[k * slots + r];
      const Cycle offset = kind.serializing ? 1 : 0;
      if (kind.serializing) reservations.push_back({r, 0, 1, problem.capacity[r]});
      if (hold.length > offset)
        reservations.push_back({r, offset, hold.length - offset, hold.amount});
    }
    reservations.push_back({slots, 0, 1, kind.serializing ? machine.issue_width : 1});
    kind.reservation_count = count_of(reservations) - kind.first_reservation;
  }
  problem.rules.set(Rule::kOptions, !exact);
  problem.options = std::make_shared<const UnitOptions>(std::move(options));
}

}  // namespace supersched
