#include "tests/support/random_cases.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "models/validation.hpp"

namespace supersched::testing {
namespace {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  int between(int least, int most) { return std::uniform_int_distribution(least, most)(engine_); }
  bool chance(double probability) { return std::bernoulli_distribution(probability)(engine_); }
  std::mt19937& engine() { return engine_; }

 private:
  std::mt19937 engine_;
};

Machine random_machine(Dice& dice) {
  Machine machine{"random", dice.between(1, 4)};
  for (Index unit = 0, units = dice.between(1, 3); unit < units; ++unit) {
    machine.units.push_back({fmt::format("u{}", unit), dice.chance(0.6) ? 1 : dice.between(2, 3)});
    machine.classes.push_back({fmt::format("c{}", unit), unit});
  }
  machine.ignore_occupancy = dice.chance(0.15);
  machine.ignore_serializing = dice.chance(0.15);
  return machine;
}

void add_random_instructions(Block& block, Index size, const Machine& machine, Dice& dice) {
  const double blocking = 0.2 * dice.between(0, 2);
  const double serializing = 0.15 * dice.between(0, 2);
  for (Index i = 0; i < size; ++i) {
    block.instructions.push_back(
        {.class_name = machine.classes[dice.between(0, count_of(machine.classes) - 1)].name,
         .latency = dice.between(0, 4),
         .occupancy = dice.chance(blocking) ? dice.between(2, 4) : 1,
         .serializing = dice.chance(serializing)});
  }
}

/// `flow` is a topological order. Its last instruction must be the last exit in source order too.
void add_random_exits(Block& block, std::vector<Index>& flow, Dice& dice) {
  std::vector<Index> places;
  std::vector<Index> exits;
  for (Index k = 0; k < count_of(flow); ++k) {
    if (k + 1 < count_of(flow) && !dice.chance(0.25)) continue;
    places.push_back(k);
    exits.push_back(flow[k]);
  }
  std::ranges::sort(exits);
  const double unit = dice.chance(0.5) ? 1 : 0.01;
  for (std::size_t k = 0; k < exits.size(); ++k) {
    flow[places[k]] = exits[k];
    block.instructions[exits[k]].exit = dice.chance(0.25) ? 0 : unit * dice.between(1, 20);
  }
  block.instructions[exits[dice.between(0, count_of(exits) - 1)]].exit = unit * dice.between(1, 20);
}

void add_random_edges(Block& block, const std::vector<Index>& flow, Dice& dice) {
  const double density = std::min(0.6, 0.9 * dice.between(1, 4) / count_of(flow));
  for (Index b = 0; b < count_of(flow); ++b) {
    for (Index a = 0; a < b; ++a) {
      if (!dice.chance(density)) continue;
      const Cycle own = block.instructions[flow[a]].latency;
      block.edges.push_back({flow[a], flow[b], dice.chance(0.7) ? own : dice.between(0, 2)});
    }
  }
  std::ranges::shuffle(block.edges, dice.engine());
}

void add_random_pins(Block& block, const std::vector<Index>& flow, Dice& dice) {
  block.partial = {dice.between(1, 3), Schedule(flow.size(), kUnscheduled)};
  for (Index k = 0; k < count_of(flow); ++k) {
    if (dice.chance(0.25)) block.partial.cycles[flow[k]] = dice.between(k + 1, 3 * k + 3);
  }
}

}  // namespace

Case random_case(unsigned seed, const CaseShape& shape) {
  Dice dice(seed);
  Case c{{.name = fmt::format("seed{}", seed)}, random_machine(dice)};
  std::vector<Index> flow(dice.between(shape.fewest, shape.most));
  std::iota(flow.begin(), flow.end(), 0);
  if (dice.chance(0.3)) std::ranges::shuffle(flow, dice.engine());
  add_random_instructions(c.block, count_of(flow), c.machine, dice);
  if (dice.chance(0.8)) add_random_exits(c.block, flow, dice);
  add_random_edges(c.block, flow, dice);
  if (dice.chance(shape.pin_chance)) add_random_pins(c.block, flow, dice);
  validate(c.block);
  return c;
}

Case random_unrolled_case(unsigned seed, const CaseShape& shape) {
  Dice dice(seed);
  Case c{{.name = fmt::format("unrolled{}", seed)}, random_machine(dice)};
  std::vector<Index> flow(dice.between(shape.fewest, shape.most));
  std::iota(flow.begin(), flow.end(), 0);
  const Index size = count_of(flow);
  const Index period = dice.between(1, std::clamp(size / 2, 1, 10));
  Block body;
  add_random_instructions(body, period, c.machine, dice);
  add_random_edges(body, {flow.begin(), flow.begin() + period}, dice);
  for (Index i = 0; i < size; ++i) {
    c.block.instructions.push_back(body.instructions[i % period]);
    const Index start = i - i % period;
    for (const Edge& edge : body.edges) {
      if (start + edge.to == i) c.block.edges.push_back({start + edge.from, i, edge.latency});
    }
    if (i > 0 && dice.chance(0.15))
      c.block.edges.push_back({dice.between(0, i - 1), i, dice.between(0, 3)});
  }
  const bool side_exits = dice.chance(0.5);
  for (Index i = period - 1; side_exits && i < size; i += period)
    c.block.instructions[i].exit = dice.between(0, 9);
  if (side_exits || dice.chance(0.5)) c.block.instructions.back().exit = dice.between(1, 20);
  if (dice.chance(shape.pin_chance)) add_random_pins(c.block, flow, dice);
  validate(c.block);
  return c;
}

Case random_carry_case(unsigned seed, const CaseShape& shape) {
  Dice dice(seed);
  Case c{{.name = fmt::format("carries{}", seed)}, {"two units", dice.between(2, 3)}};
  c.machine.units = {{"u0", 2}, {"u1", 1}};
  c.machine.classes = {{"c0", 0}, {"c1", 1}};
  const Index size = dice.between(shape.fewest, shape.most);
  const Cycle length = dice.between(2, 4);
  std::vector<Instruction>& code = c.block.instructions;
  for (Index i = 0, link = kNoNode; i < size; ++i) {
    const bool in_chain = dice.chance(0.55);
    code.push_back(
        {.class_name = in_chain || dice.chance(0.85) ? "c0" : "c1",
         .latency = in_chain ? 1 : dice.between(0, 4),
         .occupancy = in_chain || dice.chance(0.4) ? 1 : length,
         .serializing = in_chain ? link == kNoNode || !code[link].serializing : dice.chance(0.05)});
    if (in_chain && link != kNoNode) c.block.edges.push_back({link, i, dice.between(0, 1)});
    if (in_chain) link = i;
    for (Index before = 0; before < i; ++before) {
      if (dice.chance(1.2 / size)) c.block.edges.push_back({before, i, code[before].latency});
    }
  }
  if (dice.chance(0.3)) code[dice.between(0, size - 1)].exit = dice.between(1, 9);
  code.back().exit = dice.between(1, 9);
  validate(c.block);
  return c;
}

std::string describe(const Case& c) {
  const auto& [block, machine] = c;
  std::string text = fmt::format("{}: width {}, units", block.name, machine.issue_width);
  for (const Unit& unit : machine.units) text += fmt::format(" {}", unit.count);
  for (Index i = 0; i < count_of(block.instructions); ++i) {
    const Instruction& instruction = block.instructions[i];
    text += fmt::format("\n  {}: {} x{}{}", i, instruction.class_name,
                        machine.ignore_occupancy ? 1 : instruction.occupancy,
                        instruction.serializing && !machine.ignore_serializing ? " alone" : "");
    if (instruction.exit) text += fmt::format(" exit {}", *instruction.exit);
    for (const Edge& edge : block.edges) {
      if (edge.from == i) text += fmt::format(" -{}-> {}", edge.latency, edge.to);
    }
  }
  return text + fmt::format("\n  from {}, pins {}", block.partial.from,
                            fmt::join(block.partial.cycles, " "));
}

}  // namespace supersched::testing
