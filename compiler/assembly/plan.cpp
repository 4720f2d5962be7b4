#include "compiler/assembly/plan.hpp"

#include <algorithm>

namespace supersched::assembly {

Plan plan_of(std::span<const Index> order, Index size) {
  Plan plan;
  for (const Index i : order) {
    if (i < size) plan.push_back({i});
  }
  return plan;
}

std::vector<Index> path_through(const Plan& plan, int trips) {
  using enum Step::Kind;
  std::vector<Index> path;
  if (!overlaps_trips(plan)) {
    for (Index k = 0; k < trips * count_of(plan); ++k) path.push_back(k % count_of(plan));
    return path;
  }
  for (Index k = 0; k < count_of(plan); ++k) {
    const Step& step = plan[k];
    if (step.kind != kJump && step.kind != kLabel) path.push_back(k);
    if (step.kind == kRepeat || step.kind == kLeave) --trips;
    if (step.kind != kJump && step.kind != (trips > 0 ? kRepeat : kLeave)) continue;
    const auto is_target = [&](const Step& it) {
      return it.kind == kLabel && it.label == step.label;
    };
    k = static_cast<Index>(std::ranges::find_if(plan, is_target) - plan.begin());
  }
  return path;
}

}  // namespace supersched::assembly
