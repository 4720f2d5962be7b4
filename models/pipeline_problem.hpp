// The part of make_problem() that is for in-order machines.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "models/pipeline.hpp"

namespace supersched {

/// Its members throw InputError for what has no meaning on a pipeline.
class PipelineBuilder {
 public:
  PipelineBuilder(Problem& problem, const Block& block, const Machine& machine);

  /// An index into the problem's kinds.
  Index kind_of(const Instruction& instruction, const InstructionClass& known);
  /// Once all nodes and exits are in place: makes the graph and the reservations.
  void finish(std::vector<Edge> edges);

 private:
  [[nodiscard]] std::vector<UnitHold> holds_of(const PipelineNeeds& needs) const;
  void add_joins(std::vector<Edge>& edges) const;
  void add_reservations();
  void require_sense(std::span<const Edge> edges) const;

  Problem* problem_;
  const Block* block_;
  const Machine* machine_;
  std::shared_ptr<Pipeline> pipeline_ = std::make_shared<Pipeline>();
  std::vector<Index> group_units_;                // For each of the pipeline's groups.
  std::vector<const InstructionClass*> classes_;  // For each kind.
};

/// After the pins have changed: sets `pinned_order`, and frees the markers of `from`.
void order_pins(Problem& problem, std::span<const Index> order);

}  // namespace supersched
