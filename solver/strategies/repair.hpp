// Large-neighbourhood search: reschedules a few cycles of a good schedule exactly.
//
// All before the chosen cycles is packed early and all after them late, so that they hold only
// what has to be there. The number of cycles grows while they prove to be optimal already, and
// shrinks when they are too hard to decide. With one exit, most attempts go to where the schedule
// loses against the bound, and the later they lie, the more often they search backwards. Of three
// attempts, one follows the present schedule, one starts afresh, and one settles for a schedule of
// equal cost and so wanders among them.
//
// With several exits, shaking the order at random in between moves work from one to another.
#pragma once

#include <random>

#include "heuristics/justifier.hpp"
#include "models/share.hpp"
#include "solver/strategies/strategy.hpp"

namespace supersched {

inline constexpr Technique kRepair{"repair", kJustification.supports};
inline constexpr Technique kShaking{
    .name = "shaking", .supports = kJustification.supports, .special_search = true};

class Repair : public Strategy {
 public:
  using Strategy::Strategy;

  bool run(Slice slice) override;
  [[nodiscard]] std::string summary() const override;

 private:
  Cycle a_lossy_cycle(Budget& budget);
  Finding search(const Problem& part, Schedule guide, Cost cost, bool backwards, Slice slice);
  void repair_some_cycles(Slice slice);
  bool improve(Slice slice);
  void shake(Budget& budget);
  void jitter(std::vector<Cycle>& wishes, Cycle middle);
  void drag_a_node(std::vector<Cycle>& wishes);
  void consider(std::span<const Cycle> wishes, Budget& budget, std::string_view source);
  Cycle random_below(Cycle end) { return static_cast<Cycle>(random_() % end); }

  std::mt19937_64 random_{settings_.seed};
  std::optional<Justifier> justifier_;
  Share share_{100};
  Schedule current_;
  Cost cost_ = kInfiniteCost;
  double width_ = 12;  // The mean number of cycles that an attempt reschedules.
  std::uint64_t attempts_ = 0;
};

}  // namespace supersched
