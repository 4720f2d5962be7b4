#include "compiler/rearrange/sequence.hpp"

namespace supersched::assembly {

Sequence::Sequence(const RegionModel& model, std::vector<Index>& places, int stages)
    : model_(model),
      size_(model.size()),
      places_(places),
      order_(size_),
      before_(size_),
      after_(size_),
      pull_(size_) {
  for (const Dependence& it : model.graph.dependences) link(it.from, it.to, it.distance);
  for (Index i = 0, branch = size_ - 1; i < size_; ++i) {
    order_[modulo(places[i], size_)] = i;
    has_joins_ |= model.problem.nodes[i].joined;
    if (!model.code.is_loop) continue;
    // Nothing of a trip runs before it is sure that there is one.
    link(branch, i, 1);
    link(i, branch, stages - 1);
  }
  for (const Web& web : model.webs.all) {
    if (web.touches.empty()) continue;
    if (model.code.is_loop || !web.enters) --pull_[web.touches.front().operation];
    if (model.code.is_loop || !web.leaves) ++pull_[web.touches.back().operation];
    for (std::size_t k = 1; web.home == model.code.decoder->flags && k < web.touches.size(); ++k) {
      const Touch& last = web.touches[k - 1];
      link(last.operation, web.touches[k].operation, web.touches[k].trip - last.trip, true);
    }
  }
}

void Sequence::link(Index from, Index to, int distance, bool is_flags) {
  if (from == to) return;
  before_[to].push_back({from, distance * size_, is_flags});
  after_[from].push_back({to, distance * size_, is_flags});
}

void Sequence::mark_dragged(const Move& move) {
  const Index length = move.length;
  const Index direction = move.upward ? -1 : 1;
  const auto& links = move.upward ? before_ : after_;
  marks_.assign(length, 0);
  dragged_.clear();
  Index k = move.upward ? length - 1 : 0;
  for (marks_[k] = 1; k >= 0 && k < length; k += direction) {
    if (marks_[k] == 0) continue;
    const Index operation = window_[k];
    dragged_.push_back(operation);
    for (const Link& it : links[operation]) {
      const Index lag = direction * (places_[it.operation] - places_[operation]) + it.reach;
      const Index other = k + direction * lag;
      if (lag > 0 && other >= 0 && other < length && (move.drags_flags || !it.is_flags))
        marks_[other] = 1;
    }
  }
}

bool Sequence::make(const Move& move) {
  first_ = move.first;
  window_.resize(move.length);
  for (Index k = 0; k < move.length; ++k) window_[k] = at(first_ + k);
  mark_dragged(move);
  const Index count = count_of(dragged_);
  if (count == move.length) return false;
  displacements_.resize(move.length);
  stretch_ = 0;
  Index next_dragged = move.upward ? 0 : move.length - count;
  Index next_other = move.upward ? count : 0;
  for (Index k = 0; k < move.length; ++k) {
    const Index to = marks_[k] != 0 ? next_dragged++ : next_other++;
    displacements_[k] = to - k;
    stretch_ += pull_[window_[k]] * (to - k);
    put(to, window_[k], to - k);
  }
  if (!has_joins_ || keeps_joins()) return true;
  undo();
  return false;
}

void Sequence::undo() {
  for (Index k = 0; k < count_of(window_); ++k) put(k, window_[k], -displacements_[k]);
}

void Sequence::put(Index index, Index operation, Index displacement) {
  const Index place = first_ + index;
  order_[place < size_ ? place : place - size_] = operation;
  places_[operation] += displacement;
}

bool Sequence::keeps_joins() const {
  const auto& nodes = model_.problem.nodes;
  return std::ranges::all_of(window_, [&](Index i) {
    return (!nodes[i].joined || places_[i - 1] + 1 == places_[i]) &&
           (nodes[i].follower == kNoNode || places_[i] + 1 == places_[i + 1]);
  });
}

}  // namespace supersched::assembly
