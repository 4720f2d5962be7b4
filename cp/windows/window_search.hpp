// Branch and bound on the windows. It needs nothing of a problem beyond the model's rules, so it
// also takes what the cycle-by-cycle search cannot: pins ahead of the present cycle, and trees.
#pragma once

#include <memory>
#include <optional>

#include "cp/incumbent.hpp"
#include "cp/windows/model.hpp"
#include "models/slice.hpp"

namespace supersched::windows {

/// Depth-first search with restarts. A decision is node <= cycle, and then node > cycle.
class WindowSearch {
 public:
  /// The model has no branchers. If there are `key_nodes`, they are decided before all others.
  WindowSearch(Model& root, Incumbent& incumbent, std::span<const Index> key_nodes = {});

  /// Until the incumbent is done or the slice, which is of the model's budget, is over. A later
  /// call starts from the root again, with what was learned there.
  void run(Slice slice);

  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }

 private:
  struct Decision {
    Index node;
    Cycle cycle;
    bool negated = false;
    std::unique_ptr<Model> before{};
  };

  static void apply(Model& model, const Decision& decision);
  bool consistent(Model& model);
  bool probe_exits(Slice slice);
  std::optional<Decision> decide_key_node(const Model& model);
  std::optional<Decision> decide(const Model& model);
  std::unique_ptr<Model> backtrack(std::vector<Decision>& path);
  bool exhaust(Slice slice);

  Model& root_;
  Incumbent& incumbent_;
  const Problem& problem_;
  std::span<const Index> key_nodes_;
  Index culprit_ = -1;  // The first node whose decision failed since the last culprit was placed.
  std::vector<double> failures_;
  bool by_failures_ = false;  // Restarts alternate between that order and the order in time.
  std::uint64_t failures_allowed_ = 64;
  std::size_t clone_stride_;
  std::uint64_t nodes_ = 0;
};

/// Runs a WindowSearch until the incumbent is done or the model's budget is out.
void search_windows(Model& root, Incumbent& incumbent, std::span<const Index> key_nodes = {});

}  // namespace supersched::windows
