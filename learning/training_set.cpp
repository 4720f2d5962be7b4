#include "workflows/training/training_set.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "formats/block_file.hpp"
#include "formats/record_reader.hpp"
#include "models/input_error.hpp"

namespace supersched {

TrainingSet::TrainingSet(std::span<const std::string> paths, std::vector<Machine> machines,
                         const Selection& selection)
    : machines_(std::move(machines)) {
  std::set<std::string> groups;
  for_each_record(paths, [&](const Record& record) {
    Block block = parse_block(record, machines_.front());
    groups.insert(block.group);
    if (std::ranges::count(selection.left_out_groups, block.group) > 0) return;
    if (!block.nodes.empty()) throw InputError("heuristics cannot be learned from a treegion");
    for (const Machine& machine : machines_) make_problem(block, machine);  // For its refusals.
    if (count_of(block.instructions) > selection.most_instructions) {
      ++too_large_;
    } else {
      blocks_.push_back({record.format, std::string(record.text), std::move(block.group)});
    }
  });
  for (const std::string& group : selection.left_out_groups) {
    if (!groups.contains(group)) {
      throw InputError(fmt::format("no group is called '{}'; the groups are {}", group,
                                   fmt::join(groups, ", ")));
    }
  }
  if (blocks_.empty()) {
    throw InputError(too_large_ > 0 ? "every block is larger than --max-instructions"
                                    : "there are no blocks to learn from");
  }
}

Block TrainingSet::block(std::int64_t c) const {
  const Stored& stored = blocks_[block_number(c)];
  return parse_block({.format = stored.format, .text = stored.text}, machine(c));
}

std::string TrainingSet::description() const {
  std::set<std::string_view> groups;
  for (const Stored& stored : blocks_) groups.insert(stored.group);
  std::vector<std::string_view> names;
  for (const Machine& machine : machines_) names.emplace_back(machine.name);
  return fmt::format("{} blocks of {} on {}{}", blocks_.size(), fmt::join(groups, ", "),
                     fmt::join(names, ", "),
                     too_large_ > 0 ? fmt::format(" ({} larger ones left out)", too_large_) : "");
}

void TrainingSet::for_each_case(const TrainingRun& run,
                                const std::function<std::string(std::int64_t, const Limits&)>& work,
                                const std::function<void(std::int64_t, std::string_view)>& use,
                                const std::function<void(double share)>& on_progress) const {
  const BatchOptions options{
      .jobs = run.jobs, .limits = run.limits, .on_progress = [&](const BatchProgress& progress) {
        on_progress(static_cast<double>(progress.done) / static_cast<double>(size()));
      }};
  const Job job{[&](const Task& task) { return Reply{.payload = work(task.index, task.limits)}; }};
  run_batch(size(), options, job, [&](const Outcome& outcome) {
    if (outcome.failed()) throw std::runtime_error(std::string(outcome.error));
    use(outcome.index, outcome.payload);
  });
}

}  // namespace supersched
