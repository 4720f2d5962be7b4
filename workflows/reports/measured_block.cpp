#include "workflows/reports/measured_block.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/block_file.hpp"
#include "workflows/batch/payload.hpp"

namespace supersched {
namespace {

constexpr int kMeasurementVersion = 1;

std::string measurement_to_json(const Machine& machine, Measurement measurement) {
  const Optimum& optimum = measurement.optimum;
  return measurement.details.add("machine", machine.name)
      .add("exact_finished", optimum.settled)
      .add("exact_seconds", optimum.seconds)
      .add("lower_bound", optimum.lower_bound)
      .add("best_cost", optimum.cost)
      .add("best_cycles", optimum.cycles)
      .finish();
}

Optimum parse_optimum(Json entry) {
  return {.lower_bound = field_of(entry, "lower_bound").number(),
          .cost = field_of(entry, "best_cost").number(),
          .cycles = field_of(entry, "best_cycles").integers(),
          .seconds = field_of(entry, "exact_seconds").number(),
          .settled = field_of(entry, "exact_finished").boolean()};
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

Json field_of(Json object, std::string_view key) {
  const std::optional<Json> field = object.find(key);
  if (!field) throw InputError(fmt::format("a saved line has no \"{}\"", key));
  return *field;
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
    std::vector<std::string> entries;
    for (Index m = 0; m < count_of(machines); ++m) {
      Measurement measurement = measure(task, blocks[m], m);
      reply.settled = reply.settled && measurement.settled && measurement.optimum.settled;
      entries.push_back(measurement_to_json(machines[m], std::move(measurement)));
    }
    // Annealing may have been cut short.
    if (task.limits.cancel != nullptr && task.limits.cancel->load()) reply.settled = false;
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
  MeasuredBlock block{.facts = {.name = std::string(field_of(line, "name").text()),
                                .group = std::string(field_of(line, "group").text()),
                                .frequency = field_of(line, "frequency").number(),
                                .size = field_of(line, "size").integer()}};
  std::string_view payload = outcome.payload;
  Index machine = 0;
  for (const Json entry : field_of(line, "machines").items()) {
    block.optimum = parse_optimum(entry);
    block.details = entry;
    payload = unpack(payload, block.block_json);
    visit(machine++, block);
  }
}

}  // namespace supersched
