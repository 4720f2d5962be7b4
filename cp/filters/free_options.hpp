// The instructions whose cycles are decided can all have an option (models/option_search.hpp).
//
// It only checks, since the reservations narrow the windows for it. Its nogoods name few
// instructions, and no option, so the search never tries two ways to make the same schedule.
#pragma once

#include "cp/filters/filter.hpp"
#include "models/option_search.hpp"
#include "models/slice.hpp"

namespace supersched::cp {

class FreeOptions final : public Filter {
 public:
  /// It charges the budget of whichever slice `slice` then points to, and fails if that runs out.
  FreeOptions(const Problem& problem, const Slice* const& slice);

  bool narrow(std::span<Window> windows, std::uint64_t& ticks) override;
  [[nodiscard]] bool is_idempotent() const override { return true; }
  void explain(std::optional<Literal> literal, const Bounds& bounds, std::vector<Literal>& reasons,
               std::uint64_t& ticks) override;

 private:
  const Problem* problem_;
  const Slice* const* slice_;
  OptionSearch search_;
  std::vector<Issue> issues_;  // Those of the last call of narrow().
  bool fitted_ = true;
};

}  // namespace supersched::cp
