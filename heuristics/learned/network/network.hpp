// The `learned` heuristic. At each decision, shortlist.hpp picks up to four options, exit_load.hpp
// estimates what each would do to the exits' bounds, inputs.hpp turns that into numbers, and this
// small network scores them:
//
//   first  = relu(own inputs x own + shared inputs x shared + first_bias)
//   second = relu(first x inner + (mean of all options' first) x pooled + second_bias)
//   score  = second . output
#pragma once

#include <array>
#include <memory>

#include "heuristics/heuristic.hpp"
#include "heuristics/learned/network/inputs.hpp"

namespace supersched {

inline constexpr Index kFirstWidth = 48;
inline constexpr Index kSecondWidth = 24;
/// A network's weights are stored as whole multiples of one over this.
inline constexpr float kWeightScale = 1024;

/// A matrix has a row for each input.
struct alignas(32) Network {
  std::array<float, std::size_t{kOptionInputs} * kFirstWidth> own{};
  std::array<float, std::size_t{kSharedInputs} * kFirstWidth> shared{};
  std::array<float, kFirstWidth> first_bias{};
  std::array<float, std::size_t{kFirstWidth} * kSecondWidth> inner{};
  std::array<float, std::size_t{kFirstWidth} * kSecondWidth> pooled{};
  std::array<float, kSecondWidth> second_bias{};
  std::array<float, kSecondWidth> output{};
};

using SharedNetwork = std::shared_ptr<const Network>;

/// Calls `visit(name, weights...)` for each part, with that part of each network.
template <class Visit, class... Networks>
void for_each_part(Visit visit, Networks&... networks) {
  visit("own", networks.own...);
  visit("shared", networks.shared...);
  visit("first_bias", networks.first_bias...);
  visit("inner", networks.inner...);
  visit("pooled", networks.pooled...);
  visit("second_bias", networks.second_bias...);
  visit("output", networks.output...);
}

using Scores = std::array<float, kMostOptions>;

Scores score_options(const Network& network, const Inputs& inputs);

/// Picks the option with the highest score, and the first among equals.
inline Index best_option(const Scores& scores, Index options) {
  return static_cast<Index>(std::max_element(scores.begin(), scores.begin() + options) -
                            scores.begin());
}

Chooser network_chooser(SharedNetwork network);

}  // namespace supersched
