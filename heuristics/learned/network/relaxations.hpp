// Describes a decision by what each option does to the exits' bounds.
#pragma once

#include "heuristics/learned/network/inputs.hpp"
#include "heuristics/learned/network/rehearsal.hpp"

namespace supersched {

/// The watched exits' bounds, in cycles from now.
struct WatchedBounds {
  PerExit<float> before;     ///< These hold whichever option is taken.
  PerExit<PerOption> after;  ///< These hold after each option.
};

/// Fills in the first run of the inputs. `exits` has been counted for the state.
WatchedBounds describe_relaxations(const ListState& state, OpenExits& exits,
                                   const Shortlist& shortlist, Inputs& inputs);

}  // namespace supersched
