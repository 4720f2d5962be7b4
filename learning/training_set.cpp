#include "learning/training_set.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "formats/block_file.hpp"
#include "formats/record_reader.hpp"
#include "models/input_error.hpp"

namespace supersched {

TrainingSet::TrainingSet(std::span<const std::string> paths, std::vector<Machine> machines,
                         const TrainingSelection& selection)
    : machines_(std::move(machines)), latency_attribute_(selection.latency_attribute) {
  std::set<std::string> groups;
  Draw draw(selection.seed);
  for_each_record(paths, [&](Record record) {
    record.latency_attribute = latency_attribute_;
    if (!selection.filter.keeps(record)) return;
    Block block = parse_block(record, machines_.front());
    groups.insert(block.group);
    if (std::ranges::count(selection.left_out_groups, block.group) > 0) return;
    if (!block.nodes.empty()) throw InputError("heuristics cannot be learned from a treegion");
    for (const Machine& machine : machines_) make_problem(block, machine);  // It may refuse.
    if (count_of(block.instructions) > selection.most_instructions) {
      ++too_large_;
      return;
    }
    // This is reservoir sampling: each block so far is equally likely to be among those kept.
    const bool has_room = count_of(blocks_) < selection.most_blocks;
    if (has_room) blocks_.emplace_back();
    ++eligible_;
    const std::size_t place = has_room ? blocks_.size() - 1 : draw.below(eligible_);
    if (place >= blocks_.size()) return;
    blocks_[place] = {eligible_, record.format, std::string(record.text), std::move(block.group)};
  });
  std::ranges::sort(blocks_, {}, &Stored::position);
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
  return parse_block(
      {.format = stored.format, .text = stored.text, .latency_attribute = latency_attribute_},
      machine(c));
}

std::string TrainingSet::description() const {
  std::set<std::string_view> groups;
  for (const Stored& stored : blocks_) groups.insert(stored.group);
  std::vector<std::string_view> names;
  for (const Machine& machine : machines_) names.emplace_back(machine.name);
  return fmt::format(
      "{}{} blocks of {} on {}{}",
      eligible_ > count_of(blocks_) ? fmt::format("a sample of {} of ", blocks_.size()) : "",
      eligible_, fmt::join(groups, ", "), fmt::join(names, ", "),
      too_large_ > 0 ? fmt::format(" ({} larger ones left out)", too_large_) : "");
}

}  // namespace supersched
