#include "models/pipeline.hpp"

#include <algorithm>
#include <bit>

namespace supersched {

PipelineState::PipelineState(const Pipeline& pipeline)
    : pipeline_(&pipeline), slots_(pipeline.width) {
  for (Index group = 0; group < count_of(pipeline.groups); ++group) start_round(group);
}

void PipelineState::issue(const Timing& timing, Cycle cycle, Picks picks) {
  take_slots(timing, cycle);
  if (timing.in_order) written_ = cycle + timing.latency;
  for (const UnitHold& each : timing.holds) {
    if (picks == Picks::kNone || !pipeline_->picks) {
      hold(each.resource, cycle + each.cycles);
      continue;
    }
    hold_in_turn(each.resource, cycle, each.cycles);
    if (each.picks) {
      hold_in_turn(pick(pipeline_->resources[each.resource].group, cycle), cycle, each.cycles);
    }
  }
}

void PipelineState::take_slots(const Timing& timing, Cycle cycle) {
  const int width = pipeline_->width;
  slots_ = (cycle > now_ ? width : slots_) - timing.micro_ops;
  now_ = cycle;
  opened_ = slots_ >= 0;
  if (!opened_) {  // It is wider than the machine, and spills into the next cycles.
    const Cycle spill = (width - 1 - slots_) / width;
    now_ += spill;
    slots_ += spill * width;
  }
  if (timing.ends_group) slots_ = 0;
}

void PipelineState::hold(Index resource, Cycle until) {
  const Pipeline::Resource& units = pipeline_->resources[resource];
  Index place = units.first;
  for (; place + 1 < units.first + units.count && free_from_[place + 1] < until; ++place) {
    free_from_[place] = free_from_[place + 1];
  }
  free_from_[place] = until;
}

void PipelineState::hold_in_turn(Index resource, Cycle cycle, Cycle cycles) {
  hold(resource, cycle + cycles);
  const Pipeline::Resource& member = pipeline_->resources[resource];
  // A member's turn is over only once all its units are taken.
  if (member.bit == 0 || free_from_[member.first] <= cycle) return;
  Turn& turn = turns_[member.group];
  if (member.bit > turn.due) {
    turn.skipped |= member.bit;
    return;
  }
  turn.due &= ~member.bit;
  if (turn.due == 0) start_round(member.group);
}

Index PipelineState::pick(Index group, Cycle cycle) {
  const std::vector<Index>& members = pipeline_->groups[group];
  unsigned idle = 0;
  for (const Index member : members) {
    const Pipeline::Resource& units = pipeline_->resources[member];
    if (free_from_[units.first] <= cycle) idle |= units.bit;
  }
  Turn& turn = turns_[group];
  // The second new round is one that nobody sits out.
  while ((idle & turn.due) == 0) start_round(group);
  const auto place = static_cast<int>(std::bit_width(idle & turn.due));
  turn.due &= (1U << place) - 1;
  return members[place - 1];
}

void PipelineState::start_round(Index group) {
  const unsigned all = (1U << pipeline_->groups[group].size()) - 1;
  turns_[group] = {static_cast<std::uint8_t>(all ^ turns_[group].skipped), 0};
}

bool PipelineState::same_future(const PipelineState& other) const {
  const auto same = [&](Cycle a, Cycle b) { return std::max(a, now_) == std::max(b, now_); };
  return now_ == other.now_ && slots_ == other.slots_ && opened_ == other.opened_ &&
         same(written_, other.written_) && turns_ == other.turns_ &&
         std::ranges::equal(free_from(), other.free_from(), same);
}

}  // namespace supersched
