// The order in which the code generator wrote the instructions (Russell's "order" feature).
#include "heuristics/priorities/priorities.hpp"

namespace supersched {

Chooser source_order_chooser(const Problem& problem) {
  if (problem.pipeline) {
    // The order is the schedule here, so it waits for the next instruction and skips none.
    return [](const ListState& state, std::span<const Index> candidates) -> std::optional<Index> {
      const Index first = std::ranges::min(candidates);
      const Index next = std::ranges::min(state.available());
      return next < first && state.stalls(next) ? std::nullopt : std::optional(first);
    };
  }
  return choose_greatest([](const ListState&, Index node) { return -node; });
}

}  // namespace supersched
