#include "models/live_ranges.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "models/scratch.hpp"

namespace supersched {

LiveRanges::LiveRanges(const Block& block, const Machine& machine) {
  boost::container::small_vector<std::string_view, 4> files;
  Scratch<Index> last_read(block.instructions.size(), -1);  // The last value that each one used.
  ranges.reserve(block.values.size());
  uses.reserve(2 * block.values.size());
  for (const Value& value : block.values) {
    const auto file = static_cast<Index>(std::ranges::find(files, value.file) - files.begin());
    if (file == count_of(files)) files.emplace_back(value.file);
    LiveRange range{file, value.def.value_or(kNoNode), count_of(uses), 0, value.live_out};
    for (const Index use : value.uses) {
      if (use != range.def && std::exchange(last_read[use], count_of(ranges)) != count_of(ranges))
        uses.push_back(use);
    }
    range.use_count = count_of(uses) - range.first_use;
    ranges.push_back(range);
  }
  for (const std::string_view file : files) {
    const auto limit = std::ranges::find(machine.registers, file, &RegisterCount::file);
    const bool binds = limit != machine.registers.end() &&
                       limit->count < std::ranges::count(ranges, file_count(), &LiveRange::file);
    limits.push_back(binds ? limit->count : kNoRegisterLimit);
  }
}

Index LiveRanges::first_overflow(std::span<const Cycle> cycles) const {
  const Cycle end = std::ranges::max(cycles) + 1;
  const auto start_of = [&](const LiveRange& range) {
    return range.def == kNoNode ? 0 : cycles[range.def];
  };
  Scratch<int> live;
  for (Index file = 0; file < file_count(); ++file) {
    if (!is_limited(file)) continue;
    live.assign(end + 1, 0);
    for (const LiveRange& range : ranges) {
      if (range.file != file) continue;
      Cycle death = range.live_out ? end : start_of(range) + 1;
      for (const Index use : uses_of(range)) death = std::max(death, cycles[use]);
      ++live[start_of(range)];
      --live[death];
    }
    std::partial_sum(live.begin(), live.end(), live.begin());
    const auto full = std::ranges::find_if(live, [&](int count) { return count > limits[file]; });
    if (full == live.end()) continue;
    const auto last_born =
        std::find_if(ranges.rbegin(), ranges.rend(), [&](const LiveRange& range) {
          return range.file == file && start_of(range) == full - live.begin();
        });
    return std::max(last_born->def, 0);
  }
  return kNoNode;
}

LiveCounter::LiveCounter(const LiveRanges& values, Index nodes)
    : values_(&values), first_(2 * nodes + 2), live_(values.file_count()) {
  const auto for_each_entry = [&](auto visit) {
    for (Index v = 0; v < count_of(values.ranges); ++v) {
      if (values.ranges[v].def != kNoNode) visit(2 * values.ranges[v].def, v);
      for (const Index use : values.uses_of(values.ranges[v])) visit(2 * use + 1, v);
    }
  };
  for_each_entry([&](Index r, Index) { ++first_[r + 2]; });
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  rows_.resize(first_.back());
  for_each_entry([&](Index r, Index v) { rows_[first_[r + 1]++] = v; });
  uses_left_.reserve(values.ranges.size());
  for (const LiveRange& range : values.ranges) {
    uses_left_.push_back(range.use_count + (range.live_out ? 1 : 0));
    if (range.def == kNoNode && uses_left_.back() > 0) ++live_[range.file];
  }
}

PerFile LiveCounter::pressure(std::span<const Index> cycle) const {
  PerFile counts = live_;
  for (const Index node : cycle) {
    for (const Index v : defined_by(node)) counts[file_of(v)] += uses_left_[v] == 0 ? 1 : 0;
  }
  return counts;
}

int LiveCounter::growth(Index node, Index file) const {
  int more = 0;
  for (const Index v : defined_by(node)) more += file_of(v) == file ? 1 : 0;
  for (const Index v : used_by(node)) more -= file_of(v) == file && uses_left_[v] == 1 ? 1 : 0;
  return more;
}

}  // namespace supersched
