// Fits a network to labelled decisions, by Adam on Eigen's matrices.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "heuristics/learned/network/network.hpp"

namespace supersched {

/// Decisions in which some options are optimal and some are not.
struct Examples {
  struct Decision {
    std::uint32_t first_option;  ///< Counts the options of all decisions before it.
    std::uint8_t options;
    std::uint8_t optimal;  ///< A bit for each option.
    float weight;
  };

  std::vector<Decision> decisions;
  std::vector<float> shared;  ///< A row for each decision.
  std::vector<float> own;     ///< A row for each option.

  void add(const Inputs& inputs, std::uint8_t optimal, float weight);
  void append(const Examples& more);
};

struct FitOptions {
  int epochs = 1;
  float rate = 0.003F;  ///< At first. It falls to 0.
  std::uint64_t seed = 1;
  std::function<void(double share)> on_progress{};
};

Network random_network(std::uint64_t seed);

/// Raises the probability, under a softmax of the scores, of taking some optimal option.
void fit(Network& network, const Examples& examples, const FitOptions& options);

}  // namespace supersched
