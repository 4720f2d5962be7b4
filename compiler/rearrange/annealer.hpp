// Simulated annealing over a region's order and its registers together.
#pragma once

#include <random>

#include "compiler/assembly/plan.hpp"
#include "compiler/rearrange/assignment.hpp"
#include "compiler/rearrange/timeline.hpp"

namespace supersched::assembly {

struct Timed {
  Arrangement arrangement;
  double cost;
};

class Annealer {
 public:
  Annealer(const RegionModel& model, Arrangement start, int stages, Budget& budget,
           std::uint64_t seed);

  /// Comes as near to this order of one trip as the registers allow.
  void imitate(std::span<const Index> order);
  /// Cools over so many moves, or until the cost is down to `bound` or the budget is spent.
  void anneal(std::int64_t moves, double bound);
  /// Takes every move that it can, and gives where that ends.
  Timed wander(std::int64_t moves);

  [[nodiscard]] const Timed& best() const { return best_; }

 private:
  Move draw_move(std::uint64_t bits) const;
  bool assign(std::uint32_t random);
  void record();

  const RegionModel& model_;
  Budget& budget_;
  Arrangement now_;
  Sequence sequence_;
  Assignment assignment_;
  Timeline timeline_;
  Timed best_;
  std::mt19937_64 random_;
};

}  // namespace supersched::assembly
