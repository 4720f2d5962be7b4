#include "models/resource_table.hpp"

namespace supersched {

Index ResourceTable::landing(Index node, Cycle cycle) const {
  return problem_->tree.landing(node, cycle, [&](Index s) { return end_cycles_[s]; });
}

Cycle ResourceTable::pin_of(Index node) const {
  return problem_->nodes[node].pinned ? problem_->nodes[node].release : kNever;
}

void ResourceTable::add_in_tree(Index node, Cycle cycle, int sign) {
  if (node >= problem_->instruction_count) return;
  const Segment& segment = problem_->tree.segments[landing(node, cycle)];
  for (Index path = segment.first_path; path < segment.first_path + segment.path_count; ++path) {
    add_on_path(node, cycle, path * problem_->resource_count(), sign);
  }
  if (segment.end == node) end_cycles_[problem_->tree.home[node]] = sign > 0 ? cycle : pin_of(node);
}

void ResourceTable::forget_ends() {
  end_cycles_.clear();
  for (const Segment& segment : problem_->tree.segments) end_cycles_.push_back(pin_of(segment.end));
}

}  // namespace supersched
