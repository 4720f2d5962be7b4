#include "workflows/reports/measured_block.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/block_file.hpp"
#include "workflows/batch/payload.hpp"

namespace supersched {
namespace {

constexpr int kMeasurementVersion = 1;
constexpr const char* kCutShort = "none reached, as the run was interrupted";

std::string measurement_to_json(const Machine& machine, Measurement measurement) {
  const Optimum& optimum = measurement.optimum;
  return measurement.details.add("machine", machine.name)
      .add("exact_finished", optimum.settled)
      .add("exact_limits", measurement.limits)
      .add("exact_seconds", optimum.seconds)
      .add("lower_bound", optimum.lower_bound)
      .add("best_cost", optimum.cost)
      .add("best_cycles", optimum.cycles)
      .finish();
}

Optimum parse_optimum(Json entry) {
  return {.lower_bound = entry.at("lower_bound").number(),
          .cost = entry.at("best_cost").number(),
          .cycles = entry.at("best_cycles").integers(),
          .seconds = entry.at("exact_seconds").number(),
          .settled = entry.at("exact_finished").boolean()};
}

/// A machine's classes may give instructions their latency, so each machine has its own.
std::vector<Block> parse_for_each(const Record& record, std::span<const Machine> machines) {
  std::vector<Block> blocks;
  for (const Machine& machine : machines) blocks.push_back(parse_block(record, machine));
  return blocks;
}

std::string pack_blocks(const std::vector<Block>& blocks) {
  std::string payload;
  for (const Block& block : blocks) pack(payload, block_to_json(block));
  return payload;
}

}  // namespace

std::string describe_limits(const Limits& limits) {
  std::vector<std::string> parts;
  if (limits.seconds != kNoTimeLimit) parts.push_back(fmt::format("{} s", limits.seconds));
  if (limits.work != kNoWorkLimit) parts.push_back(fmt::format("{} steps", limits.work));
  return parts.empty() ? "no limit" : fmt::format("{}", fmt::join(parts, " or "));
}

std::string describe_saved_limits(const std::optional<Effort>& tried) {
  if (!tried) return "not saved with the proof";
  return tried->seconds == 0 && tried->work == 0 ? kCutShort
                                                 : describe_limits({tried->seconds, tried->work});
}

void Optimum::offer(double other_cost, const Schedule& other_cycles) {
  if (other_cost < lower_bound) {
    throw InputError(fmt::format("a schedule costs {}, which is under the lower bound of {}",
                                 other_cost, lower_bound));
  }
  if (found() && other_cost >= cost) return;
  cost = other_cost;
  cycles = other_cycles;
}

Optimum optimum_from(const Result& exact) {
  // Cycles start at 1, so no cost is lower.
  return {.lower_bound = std::max(1.0, exact.lower_bound.value_or(1)),
          .cost = exact.cost.value_or(0),
          .cycles = exact.cycles,
          .seconds = exact.seconds,
          .settled = exact.status == Status::kOptimal || exact.status == Status::kInfeasible};
}

Job measuring_job(std::span<const Machine> machines,
                  std::function<Measurement(const Task&, const Block&, Index machine)> measure) {
  const auto run = [machines, measure = std::move(measure)](const Task& task) {
    const std::vector<Block> blocks = parse_for_each(task.record, machines);
    Reply reply{.payload = pack_blocks(blocks)};
    const auto cancelled = [&] {
      return task.limits.cancel != nullptr && task.limits.cancel->load();
    };
    std::vector<std::string> entries;
    for (Index m = 0; m < count_of(machines); ++m) {
      Measurement measurement = measure(task, blocks[m], m);
      const bool settled = measurement.settled && measurement.optimum.settled;
      reply.settled = reply.settled && settled;
      if (measurement.limits.empty())
        measurement.limits = !settled && cancelled() ? kCutShort : describe_limits(task.limits);
      entries.push_back(measurement_to_json(machines[m], std::move(measurement)));
    }
    if (cancelled()) reply.settled = false;  // Annealing may have been cut short.
    const Block& block = blocks.front();
    reply.line = JsonLine()
                     .add("version", kMeasurementVersion)
                     .add("name", block.name)
                     .add("group", block.group)
                     .add("frequency", block.frequency)
                     .add("size", block.instructions.size())
                     .add_json("machines", json_array(entries, std::identity{}))
                     .finish();
    return reply;
  };
  return {run, [machines](const Task& task) {
            return pack_blocks(parse_for_each(task.record, machines));
          }};
}

void for_each_machine(const Outcome& outcome,
                      const std::function<void(Index machine, const MeasuredBlock&)>& visit) {
  const JsonDocument document(outcome.line);
  const Json line = document.root();
  MeasuredBlock block{.facts = {.name = std::string(line.at("name").text()),
                                .group = std::string(line.at("group").text()),
                                .frequency = line.at("frequency").number(),
                                .size = line.at("size").integer()}};
  std::string_view payload = outcome.payload;
  Index machine = 0;
  for (const Json entry : line.at("machines").items()) {
    block.optimum = parse_optimum(entry);
    block.details = entry;
    const std::optional<Json> limits = entry.find("exact_limits");
    block.limits = limits
                       ? std::string(limits->text())
                       : describe_saved_limits(parse_stamp(outcome.line).value_or(Stamp{}).tried);
    payload = unpack(payload, block.block_json);
    visit(machine++, block);
  }
}

}  // namespace supersched
