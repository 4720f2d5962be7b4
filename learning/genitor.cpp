#include "learning/genitor.hpp"

#include <algorithm>
#include <cmath>

#include "learning/draw.hpp"

namespace supersched {
namespace {

constexpr std::size_t kWeightBits = 8;
constexpr std::size_t kStringBits = kWeightBits * kTermCount;
constexpr double kSelectionBias = 1.5;
/// A bit flips with this chance if the parents are equal, and never if half of their bits differ.
constexpr double kHighestMutationRate = 0.04;

/// The string's lowest bits are those of the last weight.
bool bit_of(const Polynomial& string, std::size_t b) {
  return (string.weights.rbegin()[b / kWeightBits] >> b % kWeightBits & 1) != 0;
}

void flip_bit(Polynomial& string, std::size_t b) {
  std::int8_t& weight = string.weights.rbegin()[b / kWeightBits];
  weight = static_cast<std::int8_t>(weight ^ 1 << b % kWeightBits);
}

Polynomial mutated(Polynomial string, double rate, Draw& draw) {
  for (std::size_t b = 0; b < kStringBits; ++b) {
    if (draw.share() < rate) flip_bit(string, b);
  }
  return string;
}

/// The chance falls in a line with rank, and the best has kSelectionBias times the median's.
std::size_t rank_of_parent(std::size_t population, Draw& draw) {
  constexpr double kBias = kSelectionBias;
  const double share =
      (kBias - std::sqrt(kBias * kBias - 4 * (kBias - 1) * draw.share())) / (2 * (kBias - 1));
  return std::min(population - 1,
                  static_cast<std::size_t>(share * static_cast<double>(population)));
}

/// The parents come in random order, so this is a random one of the two children.
Polynomial breed(const Polynomial& mother, const Polynomial& father, Draw& draw) {
  const auto [from, to] = std::minmax({draw.below(kStringBits + 1), draw.below(kStringBits + 1)});
  Polynomial child = mother;
  double differing = 0;
  for (std::size_t b = 0; b < kStringBits; ++b) {
    if (bit_of(mother, b) == bit_of(father, b)) continue;
    ++differing;
    if (from <= b && b < to) flip_bit(child, b);
  }
  return mutated(child, kHighestMutationRate * (1 - 2 * differing / kStringBits), draw);
}

}  // namespace

Evolution evolve(const GenitorOptions& options,
                 const std::function<double(const Polynomial&)>& cost_of) {
  Draw draw(options.seed);
  std::vector<ScoredPolynomial> population;
  const auto admit = [&](const Polynomial& polynomial) {
    const double cost = cost_of(polynomial);
    population.insert(std::ranges::upper_bound(population, cost, {}, &ScoredPolynomial::cost),
                      {polynomial, cost});
  };
  const auto parent = [&] {
    return population[rank_of_parent(population.size(), draw)].polynomial;
  };
  while (count_of(population) < options.population) admit(mutated({}, 0.5, draw));
  const double best_at_start = population.front().cost;
  for (int generation = 0; generation < options.generations; ++generation) {
    const Polynomial mother = parent();
    admit(breed(mother, parent(), draw));
    population.pop_back();
  }
  return {std::move(population), best_at_start};
}

}  // namespace supersched
