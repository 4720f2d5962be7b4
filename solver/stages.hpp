// The solver's stages, cheapest first. Each runs only if those before it leave a gap.
#pragma once

#include "bounds/bounded_problem.hpp"
#include "solver/incumbent.hpp"

namespace supersched {

/// The source order, then Rim-Jain and a list schedule, all from latencies alone. It leaves the
/// tails in `bounded`, unless it settles the problem. Without pins or side constraints there is a
/// schedule afterwards, whatever the budget. No other thread may be at work on the incumbent.
void settle_quickly(BoundedProblem& bounded, Incumbent& incumbent, const Settings& settings,
                    Budget& budget);

/// The edges that register limits imply, and if there are any, the first stage again.
void settle_by_registers(BoundedProblem& bounded, Incumbent& incumbent, const Settings& settings,
                         Budget& budget);

/// Langevin-Cerny's heads, and for a treegion its own heuristic.
void settle_by_heads(BoundedProblem& bounded, Incumbent& incumbent, const Settings& settings,
                     Budget& budget);

/// Langevin-Cerny's tails, and then Rim-Jain and a list schedule again.
void settle_by_tails(BoundedProblem& bounded, Incumbent& incumbent, const Settings& settings,
                     Budget& budget);

/// All that follows settle_quickly(): those bounds, the Gecode model alone, and then the portfolio.
void run_later_stages(BoundedProblem& bounded, Incumbent& incumbent, const Settings& settings,
                      int threads, Budget& budget);

/// Proves that there is no schedule, if the pins break a rule or leave an instruction no time.
void refute_broken_pins(const Problem& problem, Incumbent& incumbent);

}  // namespace supersched
