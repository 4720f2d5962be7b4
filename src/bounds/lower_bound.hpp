#pragma once

#include "supersched/models/problem.hpp"

namespace supersched {

/// The best bound on the cost that needs no search.
Cost lower_bound(const Problem& problem);

}  // namespace supersched
