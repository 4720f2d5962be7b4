#include "supersched/heuristics/learning/network/network.hpp"

#include <cstring>

namespace supersched {
namespace {

template <std::size_t kWidth>
using Layer = std::array<float, kWidth>;

/// sums + inputs x matrix. The sums stay in vector registers throughout.
template <std::size_t kInputs, std::size_t kWidth>
Layer<kWidth> add_product(Layer<kWidth> sums, const Layer<kInputs>& inputs,
                          const Layer<kInputs * kWidth>& matrix) {
  for (std::size_t i = 0; i < kInputs; ++i) {
#pragma GCC unroll 16
    for (std::size_t j = 0; j < kWidth; j += kLaneCount) {
      Lanes sum;
      Lanes row;
      std::memcpy(&sum, &sums[j], sizeof sum);
      std::memcpy(&row, &matrix[i * kWidth + j], sizeof row);
      sum += inputs[i] * row;
      std::memcpy(&sums[j], &sum, sizeof sum);
    }
  }
  return sums;
}

template <std::size_t kWidth>
Layer<kWidth> rectified(Layer<kWidth> layer) {
  for (float& value : layer) value = value > 0 ? value : 0;
  return layer;
}

}  // namespace

Scores score_options(const Network& network, const Inputs& inputs) {
  const Layer<kFirstWidth> context = add_product(network.first_bias, inputs.shared, network.shared);
  std::array<Layer<kFirstWidth>, kMostOptions> first;  // NOLINT(*-member-init): filled as used.
  Layer<kFirstWidth> mean{};
  const float share = 1 / static_cast<float>(inputs.options);
  for (Index c = 0; c < inputs.options; ++c) {
    first[c] = rectified(add_product(context, inputs.own[c], network.own));
    for (Index j = 0; j < kFirstWidth; ++j) mean[j] += share * first[c][j];
  }
  const Layer<kSecondWidth> rivals = add_product(network.second_bias, mean, network.pooled);
  Scores scores{};
  for (Index c = 0; c < inputs.options; ++c) {
    const Layer<kSecondWidth> second = rectified(add_product(rivals, first[c], network.inner));
    for (Index j = 0; j < kSecondWidth; ++j) scores[c] += second[j] * network.output[j];
  }
  return scores;
}

Chooser network_chooser(std::shared_ptr<const Network> network) {
  return [network = std::move(network), shortlister = std::make_shared<Shortlister>()](
             const ListState& state, std::span<const Index> candidates) {
    const Shortlist shortlist = (*shortlister)(state, candidates);
    if (shortlist.size == 1) return shortlist.items[0];
    Inputs inputs;  // NOLINT(*-member-init): the next line fills what is read.
    describe_decision(state, shortlister->exits(), shortlist, inputs);
    return shortlist.items[best_option(score_options(*network, inputs), shortlist.size)];
  };
}

}  // namespace supersched
