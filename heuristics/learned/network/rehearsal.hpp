// A rehearsal is a quick schedule of the most urgent work, in a fixed order, after each option of a
// decision. Where the relaxations say how soon each exit could be on its own, rehearsals show what
// the exits cost each other. They see what placement.hpp sees, and so are estimates too.
#pragma once

#include <array>

#include "heuristics/learned/network/open_exits.hpp"

namespace supersched {

/// A value for each watched exit.
template <class Value>
using PerExit = std::array<Value, kMostWatched>;

struct Rehearsal {
  PerExit<PerOption> exits;  ///< They issue this many cycles from now.
  PerOption total;           ///< This is the sum of the instructions' cycles.
  bool is_whole;             ///< It left out nothing that an exit needs.
};

/// Takes all that the watched exit `first` needs, and then each later exit in turn. The exits are
/// counted, and their placement has started on the decision.
Rehearsal rehearse_from(OpenExits& exits, Index first);

/// Takes first what must issue soonest if the exits are to meet these deadlines.
Rehearsal rehearse_for(OpenExits& exits, const PerExit<Cycle>& deadlines);

}  // namespace supersched
