// For a block with several exits: branch and bound, asking for anything better than the best.
// Costs there are too finely spaced to step through from below, so only a part of each slice goes
// to lower questions, whose refusal raises the bound of a block that stays open.
#pragma once

#include <optional>

#include "search/cycles/prover.hpp"
#include "search/strategies/strategy.hpp"

namespace supersched {

class Descent : public Strategy {
 public:
  using Strategy::Strategy;

  bool run(Slice slice) override;
  [[nodiscard]] std::string summary() const override;

 private:
  /// Asks for a cost within one part in `parts` of the gap from the bound, until undecided.
  void close_gap(int parts, Slice slice);

  std::optional<cycles::Prover> prover_;
};

}  // namespace supersched
