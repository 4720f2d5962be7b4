#include "bounds/rim_jain.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "bounds/first_fit.hpp"

namespace supersched {

RimJain::RimJain(const Problem& problem) : problem_(&problem) {
  // This is enough for most blocks, so that the vectors do not grow step by step.
  layers_.reserve(2 * problem.nodes.size());
  sorted_.reserve(layers_.capacity());
  cells_.reserve(layers_.capacity() * problem.capacity.size());
}

void RimJain::sort_by_falling_tail(Cycle shortest, Cycle longest) {
  cells_.assign(longest - shortest + 2, 0);
  for (const Layer& layer : layers_) ++cells_[longest - layer.tail + 1];
  std::partial_sum(cells_.begin(), cells_.end(), cells_.begin());
  sorted_.resize(std::max(sorted_.size(), layers_.size()));
  for (const Layer& layer : layers_) sorted_[cells_[longest - layer.tail]++] = layer;
  ticks_ += cells_.size() / 4;
}

Cycle RimJain::bound() {
  Cycle bound = -kNever;
  if (layers_.empty()) return bound;
  Layer least = layers_.front();
  Layer most = least;
  for (const Layer& layer : layers_) {
    least.head = std::min(least.head, layer.head);
    least.tail = std::min(least.tail, layer.tail);
    most.head = std::max(most.head, layer.head);
    most.tail = std::max(most.tail, layer.tail);
    bound = std::max(bound, layer.head + layer.tail);
  }
  sort_by_falling_tail(least.tail, most.tail);

  // A resource's cells cover every head, and one further cycle for each layer.
  const std::size_t stride = most.head - least.head + 1 + layers_.size();
  cells_.assign(stride * problem_->resource_count(), 0);
  for (const auto& [head, tail, kind, offset] : std::span(sorted_).first(layers_.size())) {
    for (const Reservation& use : problem_->reservations_of(problem_->kinds[kind])) {
      if (offset < use.offset || offset >= use.offset + use.length) continue;
      const Cycle last = fill_cells(&cells_[stride * use.resource], head - least.head, use.amount,
                                    problem_->capacity[use.resource]);
      bound = std::max(bound, least.head + last + tail);
    }
  }
  ticks_ += 5 * layers_.size() + cells_.size() / 32;
  layers_.clear();
  return bound;
}

Cycle RimJain::bound(Index target, std::span<const Cycle> heads, std::span<const Cycle> tails) {
  for (Index i = 0; i < problem_->size(); ++i) {
    if (tails[i] >= 0 && problem_->on_path_to(i, target)) add(i, heads[i], tails[i]);
  }
  ticks_ += heads.size() / 2;
  return std::max(heads[target], bound());
}

std::uint64_t RimJain::take_ticks() { return std::exchange(ticks_, 0); }

}  // namespace supersched
