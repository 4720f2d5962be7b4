// For a block with one exit: asks for a schedule at the lower bound, and raises the bound by each
// refusal. The tightest question is the quickest to decide, and the first schedule is optimal.
#pragma once

#include <optional>

#include "cp/mirror.hpp"
#include "search/cycles/prover.hpp"
#include "search/strategies/share.hpp"
#include "search/strategies/strategy.hpp"

namespace supersched {

class Ascent : public Strategy {
 public:
  enum class Direction : std::uint8_t { kForwards, kBackwards };

  Ascent(const Refined& refined, Incumbent& incumbent, const Settings& settings,
         Direction direction)
      : Strategy(refined, incumbent, settings), direction_(direction) {}

  bool run(Slice slice) override;
  [[nodiscard]] std::string summary() const override;

 private:
  void set_up(Budget& budget);
  [[nodiscard]] std::string_view name() const;
  /// Between the block's costs and the prover's.
  [[nodiscard]] Cost to_prover(Cost cost) const;
  [[nodiscard]] Cost from_prover(Cost cost) const;
  bool offer_schedule(Budget& budget);
  void strengthen(Slice slice);
  bool descend(Slice slice);

  Direction direction_;
  std::optional<Mirror> mirror_;
  std::optional<cycles::Prover> prover_;
  Share sharpening_{50};
  Share waste_{30};
  Share descending_{20};
};

}  // namespace supersched
