// The networks of the `learned` heuristic. Each scores the options of a decision:
//
//   first  = relu(own inputs x own + shared inputs x shared + first_bias)
//   second = relu(first x inner + (mean of all options' first) x pooled + second_bias)
//   score  = second . output
//
// From version 2 of the inputs on, a score is the log of the odds that the option is optimal.
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "heuristics/learned/network/inputs.hpp"

namespace supersched {

inline constexpr Index kFirstWidth = 48;
inline constexpr Index kSecondWidth = 24;
/// A network's weights are stored as whole multiples of one over this.
inline constexpr float kWeightScale = 1024;

/// A matrix has a row for each input.
struct Network {
  explicit Network(InputCounts counts) : inputs(counts) {}

  InputCounts inputs;
  alignas(32) std::array<float, std::size_t{kAllInputs.own} * kFirstWidth> own{};
  std::array<float, std::size_t{kAllInputs.shared} * kFirstWidth> shared{};
  std::array<float, kFirstWidth> first_bias{};
  std::array<float, std::size_t{kFirstWidth} * kSecondWidth> inner{};
  std::array<float, std::size_t{kFirstWidth} * kSecondWidth> pooled{};
  std::array<float, kSecondWidth> second_bias{};
  std::array<float, kSecondWidth> output{};
};

inline constexpr Index kUsualRetries = 4;
inline constexpr Index kMostRetries = 100;

/// With version 1 of the inputs there is no `glance`, and `close` sees only the relaxations.
struct Networks {
  Network close;
  std::optional<Network> glance;
  Index retries = kUsualRetries;  ///< A block gets at most this many, and none without a glance.
};

using SharedNetworks = std::shared_ptr<const Networks>;

/// Calls `visit(name, weights...)` for each part, with a span of that part of each network.
template <class Visit, class... Each>
void for_each_part(Visit visit, Each&... networks) {
  visit("own", std::span(networks.own).first(networks.inputs.own * kFirstWidth)...);
  visit("shared", std::span(networks.shared).first(networks.inputs.shared * kFirstWidth)...);
  visit("first_bias", std::span(networks.first_bias)...);
  visit("inner", std::span(networks.inner)...);
  visit("pooled", std::span(networks.pooled)...);
  visit("second_bias", std::span(networks.second_bias)...);
  visit("output", std::span(networks.output)...);
}

using Scores = std::array<float, kMostOptions>;

Scores score_options(const Network& network, const InputView& inputs);

/// Picks the option with the highest score, and the first among equals.
inline Index best_option(const Scores& scores, Index options) {
  return static_cast<Index>(std::max_element(scores.begin(), scores.begin() + options) -
                            scores.begin());
}

}  // namespace supersched
