#include "models/register_table.hpp"

#include <algorithm>

namespace supersched {

RegisterTable::RegisterTable(const LiveRanges& values, Index nodes)
    : values_(&values),
      lists_(values, nodes),
      progress_(values.ranges.size()),
      live_(values.file_count()) {
  clear();
}

void RegisterTable::clear() {
  last_issue_ = 0;
  for (Index f = 0; f < count_of(live_); ++f) live_[f].assign(1, lists_.live()[f]);
  for (Index v = 0; v < count_of(progress_); ++v)
    progress_[v] = {lists_.uses_left(v) + (values_->ranges[v].def == kNoNode ? 0 : 1), 1};
}

/// What issuing the node adds to the file in that or a later cycle.
int RegisterTable::change(Index node, Index file, Cycle issue, Cycle cycle) const {
  const auto is_over = [&](Index v) {
    return progress_[v].nodes_left == 1 && progress_[v].end <= cycle;
  };
  int more = 0;
  for (const Index v : lists_.defined_by(node))
    more += lists_.file_of(v) == file && (cycle == issue || !is_over(v)) ? 1 : 0;
  for (const Index v : lists_.used_by(node))
    more -= lists_.file_of(v) == file && is_over(v) ? 1 : 0;
  return more;
}

Cycle RegisterTable::first_fit(Index node, Cycle cycle) const {
  const std::span<const Index> defs = lists_.defined_by(node);
  for (const Index v : defs) {
    const Index file = lists_.file_of(v);
    if (!values_->is_limited(file)) continue;
    const Row& live = live_[file];
    const auto overflows = [&](Cycle issue, Cycle c) {
      const int room = values_->limits[file] - live[std::min(c, count_of(live) - 1)];
      return room < count_of(defs) && room < change(node, file, issue, c);
    };
    if (overflows(kNever, kNever)) return std::max(cycle, last_issue_);
    for (Cycle c = last_issue_; c >= cycle; --c) {
      if (overflows(0, c)) cycle = c + 1;
    }
    while (overflows(cycle, cycle)) ++cycle;
  }
  return cycle;
}

void RegisterTable::add_from(Index value, Cycle cycle, int count) {
  if (!values_->is_limited(lists_.file_of(value))) return;
  Row& live = live_[lists_.file_of(value)];
  if (cycle >= count_of(live)) live.resize(cycle + 1, live.back());
  for (int& cell : std::span(live).subspan(cycle)) cell += count;
}

void RegisterTable::reserve(Index node, Cycle cycle) {
  last_issue_ = std::max(last_issue_, cycle);
  const auto needed_until = [&](Index v, Cycle end) {
    Progress& progress = progress_[v];
    progress.end = std::max(progress.end, end);
    if (--progress.nodes_left == 0) add_from(v, progress.end, -1);
  };
  for (const Index v : lists_.defined_by(node)) {
    add_from(v, cycle, 1);
    needed_until(v, cycle + 1);
  }
  for (const Index v : lists_.used_by(node)) needed_until(v, cycle);
}

}  // namespace supersched
