// The files that `train` and `tune` write. docs/learning.md defines the format.
#pragma once

#include <memory>
#include <string>
#include <variant>

#include "supersched/heuristics/learning/network/network.hpp"
#include "supersched/heuristics/learning/polynomial/polynomial.hpp"
#include "supersched/heuristics/learning/trees/decision_tree.hpp"
#include "supersched/instances/record.hpp"

namespace supersched {

using SharedTree = std::shared_ptr<const DecisionTree>;
using SharedNetwork = std::shared_ptr<const Network>;
using LearnedModel = std::variant<SharedTree, Polynomial, SharedNetwork>;

/// A whole file. `origin` is a line about what it was learned from.
std::string model_to_json(const LearnedModel& model, const std::string& origin);

/// Throws InputError.
LearnedModel parse_model(const Record& record);

}  // namespace supersched
