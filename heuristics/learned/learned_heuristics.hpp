// Learned models as heuristics.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "heuristics/heuristic.hpp"
#include "heuristics/learned/decision_tree.hpp"
#include "heuristics/learned/network/network.hpp"
#include "heuristics/learned/polynomial.hpp"

namespace supersched {

using SharedTree = std::shared_ptr<const DecisionTree>;
using SharedNetwork = std::shared_ptr<const Network>;
using LearnedModel = std::variant<SharedTree, Polynomial, SharedNetwork>;

/// The thesis's two trees, and `learned`. Each model is made when it is first used.
std::vector<Heuristic> learned_heuristics();

Chooser model_chooser(const LearnedModel& model, const Problem& problem);

}  // namespace supersched
