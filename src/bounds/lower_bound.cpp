#include "supersched/bounds/lower_bound.hpp"

#include "supersched/bounds/critical_path.hpp"

namespace supersched {

Cost lower_bound(const Problem& problem) { return problem.cost(earliest_cycles(problem)); }

}  // namespace supersched
