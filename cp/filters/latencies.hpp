// An instruction issues at least an edge's latency after its source, and an exit at least a node's
// tail after the node. One sweep each way finds all that follows.
#pragma once

#include "bounds/critical_path.hpp"
#include "cp/filters/filter.hpp"

namespace supersched::cp {

class Latencies final : public Filter {
 public:
  Latencies(const Problem& problem, const Tails& tails);

  bool narrow(std::span<Window> windows, std::uint64_t& ticks) override;
  [[nodiscard]] bool is_idempotent() const override { return true; }
  void explain(std::optional<Literal> literal, const Bounds& bounds, std::vector<Literal>& reasons,
               std::uint64_t& ticks) override;

  /// One of the `bounds` on another node that implies the literal, if there is one.
  [[nodiscard]] std::optional<Literal> implier(Literal literal, const Bounds& bounds) const;

 private:
  const Problem* problem_;
  const Tails* tails_;
};

}  // namespace supersched::cp
