#include "heuristics/learned/network/network.hpp"

#include <cstring>

// Wider vectors halve the time. Each sum is taken in the same order, so the results are the same.
// Checked builds do without: the loader would choose the clone before ThreadSanitizer has started.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(SUPERSCHED_CHECKED)
#define SUPERSCHED_WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define SUPERSCHED_WIDE_VECTORS
#endif

namespace supersched {
namespace {

template <std::size_t kWidth>
using Layer = std::array<float, kWidth>;

/// Gives sums + inputs x matrix, where `input(i)` is the `i`th. The sums stay in registers.
template <std::size_t kWidth, std::size_t kWeights, class Input>
[[gnu::always_inline]] inline Layer<kWidth> add_product(Layer<kWidth> sums, std::size_t rows,
                                                        Input input,
                                                        const Layer<kWeights>& matrix) {
  using Wide = float __attribute__((vector_size(32)));
  constexpr std::size_t kStep = sizeof(Wide) / sizeof(float);
  Wide parts[kWidth / kStep];
  std::memcpy(parts, sums.data(), sizeof parts);
  for (std::size_t i = 0; i < rows; ++i) {
#pragma GCC unroll 8
    for (std::size_t j = 0; j < kWidth / kStep; ++j) {
      Wide weights;
      std::memcpy(&weights, &matrix[i * kWidth + j * kStep], sizeof weights);
      parts[j] += input(i) * weights;
    }
  }
  std::memcpy(sums.data(), parts, sizeof parts);
  return sums;
}

template <std::size_t kWidth>
[[gnu::always_inline]] inline Layer<kWidth> relu(Layer<kWidth> layer) {
  for (float& value : layer) value = value > 0 ? value : 0;
  return layer;
}

/// Clang clones no function that has been called already, so this is not the header's own.
SUPERSCHED_WIDE_VECTORS Scores run_layers(const Network& network, const InputView& inputs) {
  const Layer<kFirstWidth> context = add_product(
      network.first_bias, inputs.shared.size(), [&](auto i) { return inputs.shared[i]; },
      network.shared);
  std::array<Layer<kFirstWidth>, kMostOptions> first;  // NOLINT(*-member-init): filled as used.
  Layer<kFirstWidth> mean{};
  const float share = 1 / static_cast<float>(inputs.options);
  for (Index c = 0; c < inputs.options; ++c) {
    first[c] = relu(add_product(
        context, inputs.own.size(), [&](auto i) { return inputs.own[i][c]; }, network.own));
    for (Index j = 0; j < kFirstWidth; ++j) mean[j] += share * first[c][j];
  }
  const Layer<kSecondWidth> pooled = add_product(
      network.second_bias, kFirstWidth, [&](auto i) { return mean[i]; }, network.pooled);
  Scores scores{};
  for (Index c = 0; c < inputs.options; ++c) {
    const Layer<kSecondWidth> second = relu(add_product(
        pooled, kFirstWidth, [&](auto i) { return first[c][i]; }, network.inner));
    for (Index j = 0; j < kSecondWidth; ++j) scores[c] += second[j] * network.output[j];
  }
  return scores;
}

}  // namespace

Scores score_options(const Network& network, const InputView& inputs) {
  return run_layers(network, inputs);
}

}  // namespace supersched
