// An edge's target issues no more than its greatest delay after its source. So the source's last
// cycle limits the target's, and the target's first cycle raises the source's.
#pragma once

#include "cp/filters/filter.hpp"

namespace supersched::cp {

class GreatestDelays final : public Filter {
 public:
  explicit GreatestDelays(std::span<const Edge> edges);

  bool narrow(std::span<Window> windows, std::uint64_t& ticks) override;
  void explain(std::optional<Literal> literal, const Bounds& bounds, std::vector<Literal>& reasons,
               std::uint64_t& ticks) override;

 private:
  std::span<const Edge> edges_;
  std::vector<Window> limits_;  // For each edge: its source's first cycle, and its target's last.
};

}  // namespace supersched::cp
