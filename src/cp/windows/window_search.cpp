#include "supersched/cp/windows/window_search.hpp"

#include <algorithm>
#include <memory>
#include <optional>

#include <fmt/format.h>

namespace supersched::windows {
namespace {

constexpr auto kSource = "window search";
constexpr std::uint64_t kFirstRestart = 64;  // Failures.
/// Along one path, at most about this many variables are kept in clones.
constexpr std::size_t kStoredVariables = 500'000;

std::unique_ptr<Model> clone_of(const Model& model) {
  return std::unique_ptr<Model>(static_cast<Model*>(model.clone()));
}

/// Depth-first search with restarts. A decision is node <= cycle, and then node > cycle.
class WindowSearch {
 public:
  WindowSearch(Model& root, Incumbent& incumbent)
      : root_(root),
        incumbent_(incumbent),
        problem_(root.context().problem),
        budget_(root.context().budget),
        failures_(problem_.size()),
        clone_stride_(1 + static_cast<std::size_t>(problem_.size()) * problem_.size() /
                              kStoredVariables) {}

  void run() {
    bool by_failures = false;
    for (std::uint64_t allowed = kFirstRestart; !stopped(); allowed += allowed / 4) {
      const Cost limit = incumbent_.cost_limit();
      root_.limit_cost(limit);
      if (!consistent(root_) || !probe_exits() || exhaust(allowed, by_failures)) {
        if (!budget_.exhausted()) incumbent_.prove(incumbent_.cost_limit(), kSource);
        break;
      }
      incumbent_.prove(root_.least_cost(), kSource);
      by_failures = !by_failures;
    }
    if (incumbent_.logs()) incumbent_.log(fmt::format("{}: {} nodes", kSource, nodes_));
  }

 private:
  struct Decision {
    Index node;
    Cycle cycle;
    bool negated = false;
    std::unique_ptr<Model> before{};
  };

  bool stopped() { return incumbent_.done() || budget_.exhausted(); }

  bool consistent(Model& model) {
    ++nodes_;
    budget_.charge(100 + 8 * static_cast<std::uint64_t>(problem_.size()));
    return model.status() != Gecode::SS_FAILED;
  }

  static void apply(Model& model, const Decision& decision) {
    Gecode::rel(model, model.cycles[decision.node],
                decision.negated ? Gecode::IRT_GR : Gecode::IRT_LQ, decision.cycle);
  }

  /// Raises each exit past the cycles at which propagation alone fails.
  bool probe_exits() {
    for (const Exit& exit : problem_.exits) {
      for (Cycle step = 1; exit.weight > 0 && step > 0;) {
        Decision probe{exit.node, root_.cycles[exit.node].min() + step - 1};
        const std::unique_ptr<Model> trial = clone_of(root_);
        apply(*trial, probe);
        if (consistent(*trial)) {
          step /= 2;
          continue;
        }
        probe.negated = true;
        apply(root_, probe);
        if (!consistent(root_)) return false;
        step *= 2;
      }
    }
    return true;
  }

  /// The heaviest open exit comes first, since the exits give all other nodes their deadlines.
  [[nodiscard]] std::optional<Decision> decide(const Model& model, bool by_failures) const {
    const Exit* heaviest = nullptr;
    for (const Exit& exit : problem_.exits) {
      if (exit.weight == 0 || model.cycles[exit.node].assigned()) continue;
      if (heaviest == nullptr || exit.weight > heaviest->weight) heaviest = &exit;
    }
    const bool has_schedule = incumbent_.cost_limit() != kInfiniteCost;
    if (heaviest != nullptr && by_failures && has_schedule) {
      return Decision{heaviest->node, model.cycles[heaviest->node].min()};
    }
    std::optional<Decision> decision;
    std::tuple<double, Cycle, Cycle> best;
    for (Index i = 0; i < problem_.size(); ++i) {
      const Gecode::IntVar& cycle = model.cycles[i];
      if (cycle.assigned()) continue;
      const std::tuple rank{by_failures ? -failures_[i] / cycle.size() : 0, cycle.min(),
                            cycle.max()};
      if (decision && rank >= best) continue;
      best = rank;
      const bool halve = std::get<0>(rank) < 0;
      decision = Decision{i, halve ? (cycle.min() + cycle.max()) / 2 : cycle.min()};
    }
    return decision;
  }

  /// The model below the last decision that has a side left, on that side; null if there is none.
  std::unique_ptr<Model> backtrack(std::vector<Decision>& path) {
    while (!path.empty() && path.back().negated) path.pop_back();
    if (path.empty()) return nullptr;
    path.back().negated = true;
    auto stored = path.end() - 1;
    while (!stored->before) --stored;
    std::unique_ptr<Model> model = clone_of(*stored->before);
    std::for_each(stored, path.end(), [&](const Decision& decision) { apply(*model, decision); });
    model->limit_cost(incumbent_.cost_limit());
    return model;
  }

  /// Whether the whole tree was searched within `allowed` failures.
  bool exhaust(std::uint64_t allowed, bool by_failures) {
    std::vector<Decision> path;
    for (std::unique_ptr<Model> model = clone_of(root_); model;) {
      if (stopped() || allowed == 0) return false;
      if (!consistent(*model)) {
        if (!path.empty()) failures_[path.back().node] += 1;
        --allowed;
        model = backtrack(path);
      } else if (std::optional<Decision> decision = decide(*model, by_failures)) {
        if (path.size() % clone_stride_ == 0) decision->before = clone_of(*model);
        apply(*model, *decision);
        path.push_back(std::move(*decision));
      } else {
        incumbent_.offer(model->first_cycles(), kSource);
        model = backtrack(path);
      }
    }
    return true;
  }

  Model& root_;
  Incumbent& incumbent_;
  const Problem& problem_;
  Budget& budget_;
  std::vector<double> failures_;
  std::size_t clone_stride_;
  std::uint64_t nodes_ = 0;
};

}  // namespace

void search_windows(Model& root, Incumbent& incumbent) { WindowSearch(root, incumbent).run(); }

}  // namespace supersched::windows
