// The model's own propagators, with post functions in Gecode's style.
#pragma once

#include <gecode/int.hh>

#include "cp/model.hpp"

namespace supersched::cp {

/// Runs the filter whenever a bound of one of its nodes' cycles changes. One propagator for a whole
/// rule clones and runs far faster than one for each edge or pair.
void filtered(Model& home, std::unique_ptr<Filter> filter, Gecode::PropCost cost);

/// No learned nogood holds, those that are learned later included.
void avoids_nogoods(Model& home);

/// Does that propagator's work at once, for when there are new nogoods and no bound has changed.
Gecode::ExecStatus apply_nogoods(Model& home);

}  // namespace supersched::cp
