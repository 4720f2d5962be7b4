// Fits the networks to labelled decisions, by Adam on Eigen's matrices.
#pragma once

#include <bit>
#include <cstdint>
#include <deque>
#include <functional>

#include "heuristics/learned/network/network.hpp"

namespace supersched {

/// A decision in which at least one option is optimal.
struct Example {
  Inputs inputs;
  unsigned optimal = 0;  ///< Each option has a bit.
  float weight = 1;

  [[nodiscard]] bool is_optimal(Index option) const { return (optimal >> option & 1U) != 0; }
  [[nodiscard]] bool has_a_mistake() const { return std::popcount(optimal) < inputs.options; }
};

struct FitOptions {
  int epochs = 1;
  float rate = 0.003F;  ///< The learning rate starts here, and falls in a line to 0.
  std::uint64_t seed = 1;
  std::function<void(double share)> on_progress = [](double /*share*/) {};
};

Networks random_networks(std::uint64_t seed);

/// Raises the probability, under a softmax of the scores, of taking some optimal option, and brings
/// each score near the log of the odds that its option is optimal.
void fit(Networks& networks, const std::deque<Example>& examples, const FitOptions& options);

}  // namespace supersched
