// Learned models as heuristics.
#pragma once

#include <variant>
#include <vector>

#include "heuristics/heuristic.hpp"
#include "heuristics/learned/decision_tree.hpp"
#include "heuristics/learned/network/network.hpp"
#include "heuristics/learned/polynomial.hpp"

namespace supersched {

using LearnedModel = std::variant<SharedTree, Polynomial, SharedNetworks>;

/// These are the thesis's two trees, and `learned`.
std::vector<Heuristic> learned_heuristics();

Chooser model_chooser(const LearnedModel& model, const Problem& problem);

Heuristic model_heuristic(std::string name, std::string summary, const LearnedModel& model);

}  // namespace supersched
