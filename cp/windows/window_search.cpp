#include "cp/windows/window_search.hpp"

#include <algorithm>
#include <memory>
#include <optional>

#include <fmt/format.h>

namespace supersched::windows {
namespace {

constexpr auto kSource = "window search";
/// Along one path, at most about this many variables are kept in clones.
constexpr std::size_t kStoredVariables = 200'000;

std::unique_ptr<Model> clone_of(const Model& model) {
  return std::unique_ptr<Model>(static_cast<Model*>(model.clone()));
}

}  // namespace

WindowSearch::WindowSearch(Model& root, Incumbent& incumbent, std::span<const Index> key_nodes)
    : root_(root),
      incumbent_(incumbent),
      problem_(root.context().problem),
      key_nodes_(key_nodes),
      failures_(problem_.size()),
      clone_stride_(1 + failures_.size() * failures_.size() / kStoredVariables) {}

void WindowSearch::run(Slice slice) {
  while (!slice.over() && !incumbent_.done()) {
    root_.limit_cost(incumbent_.cost_limit());
    const bool exhausted = !consistent(root_) || !probe_exits(slice) || exhaust(slice);
    // Propagators fail when the budget is out, and that proves nothing.
    if (slice.budget().exhausted()) return;
    incumbent_.prove(exhausted ? incumbent_.cost_limit() : root_.least_cost(), kSource);
    by_failures_ = !by_failures_;
  }
}

bool WindowSearch::consistent(Model& model) {
  ++nodes_;
  root_.context().budget.charge(100 + 8 * static_cast<std::uint64_t>(problem_.size()));
  return model.status() != Gecode::SS_FAILED;
}

void WindowSearch::apply(Model& model, const Decision& decision) {
  Gecode::rel(model, model.cycles[decision.node],
              decision.negated ? Gecode::IRT_GR : Gecode::IRT_LQ, decision.cycle);
}

/// Raises each exit past the cycles at which propagation alone fails.
bool WindowSearch::probe_exits(Slice slice) {
  for (const Exit& exit : problem_.exits) {
    for (Cycle step = 1; exit.weight > 0 && step > 0 && !slice.over();) {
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

/// The culprit goes first until it can be placed, which undoes at once the decisions that have no
/// part in its conflict (Lecoutre et al., 2009). Then the key node that failed most often.
std::optional<WindowSearch::Decision> WindowSearch::decide_key_node(const Model& model) {
  if (key_nodes_.empty()) return std::nullopt;
  if (culprit_ >= 0 && !model.cycles[culprit_].assigned()) {
    return Decision{culprit_, model.cycles[culprit_].min()};
  }
  culprit_ = -1;
  Index next = -1;
  for (const Index i : key_nodes_) {
    if (!model.cycles[i].assigned() && (next < 0 || failures_[i] > failures_[next])) next = i;
  }
  if (next < 0) return std::nullopt;
  return Decision{next, model.cycles[next].min()};
}

/// The heaviest open exit comes first, since the exits give all other nodes their deadlines.
std::optional<WindowSearch::Decision> WindowSearch::decide(const Model& model) {
  if (std::optional<Decision> decision = decide_key_node(model)) return decision;
  const Exit* heaviest = nullptr;
  for (const Exit& exit : problem_.exits) {
    if (exit.weight == 0 || model.cycles[exit.node].assigned()) continue;
    if (heaviest == nullptr || exit.weight > heaviest->weight) heaviest = &exit;
  }
  const bool has_schedule = incumbent_.cost_limit() != kInfiniteCost;
  if (heaviest != nullptr && by_failures_ && has_schedule) {
    return Decision{heaviest->node, model.cycles[heaviest->node].min()};
  }
  std::optional<Decision> decision;
  std::tuple<double, Cycle, Cycle> best;
  for (Index i = 0; i < problem_.size(); ++i) {
    const Gecode::IntVar& cycle = model.cycles[i];
    if (cycle.assigned()) continue;
    const std::tuple rank{by_failures_ ? -failures_[i] / cycle.size() : 0, cycle.min(),
                          cycle.max()};
    if (decision && rank >= best) continue;
    best = rank;
    const bool halve = std::get<0>(rank) < 0;
    decision = Decision{i, halve ? (cycle.min() + cycle.max()) / 2 : cycle.min()};
  }
  return decision;
}

/// The model below the last decision that has a side left, on that side; null if there is none.
std::unique_ptr<Model> WindowSearch::backtrack(std::vector<Decision>& path) {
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

/// Whether the whole tree was searched before a restart was due.
bool WindowSearch::exhaust(Slice slice) {
  std::uint64_t allowed = failures_allowed_;
  std::vector<Decision> path;
  for (std::unique_ptr<Model> model = clone_of(root_); model;) {
    if (allowed == 0) failures_allowed_ += failures_allowed_ / 4;
    if (allowed == 0 || slice.over() || incumbent_.done()) return false;
    if (!consistent(*model)) {
      if (!path.empty()) failures_[path.back().node] += 1;
      if (!path.empty() && culprit_ < 0) culprit_ = path.back().node;
      --allowed;
      model = backtrack(path);
    } else if (std::optional<Decision> decision = decide(*model)) {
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

void search_windows(Model& root, Incumbent& incumbent, std::span<const Index> key_nodes) {
  WindowSearch search(root, incumbent, key_nodes);
  search.run(Slice(root.context().budget));
  if (incumbent.logs()) incumbent.log(fmt::format("{}: {} nodes", kSource, search.nodes()));
}

}  // namespace supersched::windows
