// A choice of units, turned into reservations.
//
// Take any set of units. Whichever option an instruction takes, it holds at least so many of them
// for at least so long, and the set has only so many. So each set is one more resource, and the
// sets that matter are the unions of those among which instructions choose.
//
// On a VLIW the options of a class differ only in a slot that is held for one cycle. Then, by
// Hall's theorem, a cycle's instructions can all have a slot exactly when they overload no such
// union. The reservations say everything, every technique applies, and the slots are matched
// afterwards. Otherwise the reservations are a relaxation, and the problem has Rule::kOptions.
#pragma once

#include <cstdint>
#include <vector>

#include "models/problem.hpp"

namespace supersched {

/// One bit for each of the machine's units.
using UnitSet = std::uint32_t;

constexpr UnitSet unit_bit(Index unit) { return UnitSet{1} << static_cast<unsigned>(unit); }

/// What the nodes of one kind may hold.
struct KindOptions {
  struct Option {
    Index number;  ///< Among its class's.
    UnitOption uses;
  };

  KindOptions() = default;
  /// An option that holds all that another does, for as long, is left out.
  explicit KindOptions(std::span<const UnitOption> all);

  std::vector<Option> options;
  UnitSet choice = 0;  ///< The units that the options do not all hold alike.
  Cycle longest_hold = 1;
};

struct UnitOptions {
  Index unit_count = 0;
  std::vector<KindOptions> by_kind;  ///< A kind that reserves nothing may have no entry.
};

/// Gives the problem its resources and its kinds their reservations. Throws InputError for a choice
/// in a tree, and for holds that add up to more than the limit.
void reserve_for_options(Problem& problem, const Machine& machine, UnitOptions options);

}  // namespace supersched
