#include "learning/genitor.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>

#include "learning/draw.hpp"

namespace supersched {
namespace {

constexpr std::size_t kWeightBits = 8;
constexpr std::size_t kStringBits = kWeightBits * kTermCount;
constexpr double kSelectionBias = 1.5;
/// For each bit, when the parents are the same. It falls to 0 for parents as unlike as strangers.
constexpr double kHighestMutationRate = 0.04;

using BitString = std::bitset<kStringBits>;

BitString to_bits(const Polynomial& polynomial) {
  BitString bits;
  for (const std::int8_t weight : polynomial.weights) {
    bits = bits << kWeightBits | BitString(static_cast<std::uint8_t>(weight));
  }
  return bits;
}

Polynomial from_bits(BitString bits) {
  Polynomial polynomial;
  for (Index t = kTermCount - 1; t >= 0; --t, bits >>= kWeightBits) {
    polynomial.weights[t] = static_cast<std::int8_t>((bits & BitString(0xFF)).to_ulong());
  }
  return polynomial;
}

BitString random_bits(double chance_of_one, Draw& draw) {
  BitString bits;
  for (std::size_t b = 0; b < kStringBits; ++b) bits[b] = draw.share() < chance_of_one;
  return bits;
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
BitString breed(const BitString& mother, const BitString& father, Draw& draw) {
  const BitString from_first_cut = ~BitString() << draw.below(kStringBits + 1);
  const BitString middle = from_first_cut ^ ~BitString() << draw.below(kStringBits + 1);
  const double unlike = 2 * static_cast<double>((mother ^ father).count()) / kStringBits;
  return ((mother & ~middle) | (father & middle)) ^
         random_bits(kHighestMutationRate * (1 - unlike), draw);
}

}  // namespace

Evolution evolve(const GenitorOptions& options,
                 const std::function<double(const Polynomial&)>& cost_of) {
  Draw draw(options.seed);
  std::vector<ScoredPolynomial> population;
  const auto admit = [&](const BitString& bits) {
    const Polynomial polynomial = from_bits(bits);
    const double cost = cost_of(polynomial);
    population.insert(std::ranges::upper_bound(population, cost, {}, &ScoredPolynomial::cost),
                      {polynomial, cost});
  };
  const auto parent = [&] {
    return to_bits(population[rank_of_parent(population.size(), draw)].polynomial);
  };
  while (count_of(population) < options.population) admit(random_bits(0.5, draw));
  const double best_at_start = population.front().cost;
  for (int generation = 0; generation < options.generations; ++generation) {
    const BitString mother = parent();
    admit(breed(mother, parent(), draw));
    population.pop_back();
  }
  return {std::move(population), best_at_start};
}

}  // namespace supersched
