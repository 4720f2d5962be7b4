// The sum of weight x cycle over the exits is below a limit. So an exit can slip only as far as the
// limit allows with all the others in their first cycles. Gecode's `linear` cannot state this: its
// sums have 31 bits, and a weight alone may need 40.
#pragma once

#include "cp/filters/filter.hpp"

namespace supersched::cp {

class CostLimit final : public Filter {
 public:
  /// `heads` are first cycles that need no explanation.
  CostLimit(std::span<const Exit> exits, Cost limit, std::span<const Cycle> heads);

  bool narrow(std::span<Window> windows, std::uint64_t& ticks) override;
  [[nodiscard]] bool is_idempotent() const override { return true; }
  void explain(std::optional<Literal> literal, const Bounds& bounds, std::vector<Literal>& reasons,
               std::uint64_t& ticks) override;

 private:
  std::span<const Exit> exits_;
  Cost limit_;
  std::span<const Cycle> heads_;
};

}  // namespace supersched::cp
