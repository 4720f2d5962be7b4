// The papers' list heuristics, each defined in the file of its name. Russell's variants are with
// the heuristics that they vary.
#pragma once

#include "heuristics/heuristic.hpp"

namespace supersched {

/// G* ranks by schedules of subgraphs, which it makes without these rules.
inline constexpr Rules kRulesThatGStarIgnores =
    kSideConstraints.with({Rule::kPins, Rule::kPinsAhead, Rule::kTree, Rule::kPipeline});

Chooser source_order_chooser(const Problem& problem);
Chooser earliest_start_chooser(const Problem& problem);
Chooser critical_path_chooser(const Problem& problem);
Chooser shieh_papachristou_chooser(const Problem& problem);
Chooser dhasy_chooser(const Problem& problem);
Chooser g_star_chooser(const Problem& problem);
Chooser russell_g_star_chooser(const Problem& problem);
Chooser speculative_hedge_chooser(const Problem& problem);
Chooser russell_hedge_chooser(const Problem& problem);
Chooser successive_retirement_chooser(const Problem& problem);
Chooser balance_chooser(const Problem& problem);
Chooser pressure_chooser(const Problem& problem);

}  // namespace supersched
