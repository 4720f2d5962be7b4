// Anneals the order in which the best schedule's instructions are placed. It stands in for repair
// and shaking, which would break side constraints.
#pragma once

#include <fmt/format.h>

#include "heuristics/annealing.hpp"
#include "heuristics/placer.hpp"
#include "models/share.hpp"
#include "solver/strategies/strategy.hpp"

namespace supersched {

inline constexpr Technique kReordering{
    .name = "annealing", .supports = kPlacing.supports, .special_search = true};

class Reordering : public Strategy {
 public:
  using Strategy::Strategy;

  bool run(Slice slice) override {
    share_.spend(slice, [&](Slice part) {
      Solution best = incumbent_.solution();
      if (best.schedule.empty()) return false;
      const std::uint64_t seed = settings_.seed << 32U | rounds_++;
      return incumbent_.offer(
          anneal_from(problem_, std::move(best.schedule), best.lower_bound, seed, part),
          kReordering.name);
    });
    return true;
  }

  [[nodiscard]] std::string summary() const override {
    return fmt::format("{}: {} rounds", kReordering.name, rounds_);
  }

 private:
  Share share_{100};
  std::uint64_t rounds_ = 0;
};

}  // namespace supersched
