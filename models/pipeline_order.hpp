// From an order to its cycles on a pipeline, and back.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "models/pipeline.hpp"

namespace supersched {

/// Runs nodes through the problem's pipeline, one after another. Copy it to try an order out.
class PipelineRun {
 public:
  /// Starts with the pins, which the pipeline must be able to keep.
  explicit PipelineRun(const Problem& problem);

  /// Issues a node after its predecessors, with those joined to it, unless it has issued already.
  /// False, from then on, if something issued before the problem's `from`.
  bool place(Index node);

  [[nodiscard]] const Schedule& cycles() const { return cycles_; }

 private:
  void issue(Index node);

  const Problem* problem_;
  PipelineState state_;
  Schedule cycles_;
  bool valid_ = true;
};

/// The schedule of an order that keeps all edges, joins and pins. It may leave out the markers.
Schedule run_in_order(const Problem& problem, std::span<const Index> order);

/// An order of all the block's instructions that gives these cycles, as near to source order as it
/// can be; nothing if there is none. The cycles must keep the edges and the issue width.
std::optional<std::vector<Index>> pipeline_order(const Problem& problem,
                                                 std::span<const Cycle> cycles);

}  // namespace supersched
