#include "tests/support/side_constraints.hpp"

#include <algorithm>
#include <map>

#include "models/graph.hpp"
#include "models/validation.hpp"

namespace supersched::testing {
namespace {

int roll(std::mt19937& random, int least, int most) {
  return std::uniform_int_distribution(least, most)(random);
}

void add_random_values(Case& c, std::mt19937& random) {
  const Index size = count_of(c.block.instructions);
  const Graph graph(size, edges_with_implied(c.block, exits_of(c.block)));
  const std::span<const Index> order = graph.order();
  const int files = roll(random, 1, 2);
  std::array<std::vector<int>, 2> live{std::vector<int>(size + 1), std::vector<int>(size + 1)};
  for (int k = roll(random, size / 2 + 1, size + 2); k > 0; --k) {
    const int file = roll(random, 0, files - 1);
    Value value{.file = file == 0 ? "a" : "b", .live_out = roll(random, 0, 7) == 0};
    const Index place = roll(random, -1, size - 1);
    if (place >= 0) value.def = order[place];
    Index end = value.live_out ? size : place + 1;
    for (int uses = roll(random, 0, 3); uses > 0; --uses) {
      const Index use = std::min(size - 1, roll(random, std::max(place, 0), place + 6));
      value.uses.push_back(order[use]);
      end = std::max(end, use);
    }
    for (Index p = place; p < end; ++p) ++live[file][p + 1];
    c.block.values.push_back(std::move(value));
  }
  for (int file = 0; file < files; ++file) {
    const int limit = std::ranges::max(live[file]) - (roll(random, 0, 2) == 0 ? 1 : 0);
    c.machine.registers.push_back({file == 0 ? "a" : "b", std::max(limit, 0)});
  }
}

/// Half of the machines choose only among slots.
void add_random_options(Machine& machine, std::mt19937& random) {
  const bool slots_only = roll(random, 0, 1) == 0;
  const Index first_slot = slots_only && roll(random, 0, 2) > 0 ? count_of(machine.units) : 0;
  for (int k = roll(random, 2, 3); k > 0; --k)
    machine.units.push_back({"s" + std::to_string(k), roll(random, 0, 4) == 0 ? 2 : 1});
  machine.issue_width += roll(random, 0, 2);
  for (InstructionClass& known : machine.classes) {
    const Cycle shared_hold = roll(random, 0, 1) * roll(random, 1, 3);
    for (int k = roll(random, 0, 3); k > 0; --k) {
      UnitOption& option = known.options.emplace_back();
      const auto add = [&](Index unit, Cycle cycles) {
        if (cycles > 0 && std::ranges::count(option, unit, &UnitUse::unit) == 0)
          option.push_back({unit, cycles});
      };
      add(known.unit, shared_hold);
      for (int uses = slots_only ? 1 : roll(random, 1, 2); uses > 0; --uses)
        add(roll(random, first_slot, count_of(machine.units) - 1),
            slots_only ? 1 : roll(random, 1, 3));
    }
  }
}

/// Its states forget what lies too far back to matter, so there are only so many.
class Exhaustion {
 public:
  Exhaustion(const Block& block, const Machine& machine)
      : block_(block), machine_(machine), exits_(exits_of(block)), edges_(block.edges) {
    for (std::size_t k = 1; k < exits_.size(); ++k)
      edges_.push_back({exits_[k - 1].node, exits_[k].node, 0});
    for (Index i = 0; i < size() && !exits_.empty(); ++i)
      edges_.push_back({i, exits_.back().node, 0});
    for (const Value& value : block.values) {
      for (const Index use : value.uses) edges_.push_back({value.def.value_or(use), use, 0});
    }
    pins_ = block.partial.cycles;
    pins_.resize(size(), kUnscheduled);
    last_pin_ = std::max(block.partial.from, std::ranges::max(pins_));
    for (Index i = 0; i < size(); ++i) {
      const Instruction& it = block.instructions[i];
      const InstructionClass& known = machine.class_named(it.class_name);
      options_.push_back(known.options.empty()
                             ? std::vector<UnitOption>{{{known.unit, occupancy(i)}}}
                             : known.options);
    }
  }

  std::optional<double> optimum() {
    const Cost least = keeps_registers(0) ? cost_from(1) : kInfiniteCost;
    if (least >= kInfiniteCost) return std::nullopt;
    Weight total = exits_.empty() ? 1 : 0;
    for (const Exit& exit : exits_) total += exit.weight;
    return static_cast<double>(static_cast<long double>(least) / static_cast<long double>(total));
  }

 private:
  [[nodiscard]] Index size() const { return count_of(block_.instructions); }
  [[nodiscard]] bool issued(Index i) const { return cycles_[i] != kUnscheduled; }
  [[nodiscard]] Cycle occupancy(Index i) const {
    return machine_.ignore_occupancy ? 1 : block_.instructions[i].occupancy;
  }

  /// All of the past that can matter from this cycle on.
  [[nodiscard]] std::vector<int> state_at(Cycle now) const {
    std::vector<int> state{std::min(now, last_pin_ + 1)};
    for (Index i = 0; i < size(); ++i) {
      Cycle matters_for = exits_.empty() ? occupancy(i) : 0;
      for (const Edge& edge : edges_) {
        if (edge.from != i || issued(edge.to)) continue;
        matters_for = std::max(matters_for, edge.most == kNever ? edge.latency : edge.most + 1);
      }
      for (const UnitUse& use : options_[i][taken_[i]])
        matters_for = std::max(matters_for, use.cycles);
      const bool recent = issued(i) && now - cycles_[i] < matters_for;
      state.push_back(recent ? (now - cycles_[i]) * 10 + taken_[i] : issued(i) ? -1 : -2);
    }
    return state;
  }

  /// Each cycle costs the weight of the exits that have not issued before it.
  Cost cost_from(Cycle now) {
    Weight open = 0;
    for (const Exit& exit : exits_) open += issued(exit.node) ? 0 : exit.weight;
    if (std::ranges::count(cycles_, kUnscheduled) == 0) {
      Cycle end = now;
      for (Index i = 0; i < size(); ++i) end = std::max(end, cycles_[i] + occupancy(i));
      return exits_.empty() ? end - now + 1 : 0;
    }
    // A state that is met again on the way from itself has only waited, and counts as lost.
    const auto [entry, is_new] = known_.try_emplace(state_at(now), kInfiniteCost);
    if (is_new) entry->second = (exits_.empty() ? 1 : open) + fill(now, 0);
    return entry->second;
  }

  Cost fill(Cycle now, Index i) {
    if (i == size())
      return keeps_edges(now) && keeps_registers(now) ? cost_from(now + 1) : kInfiniteCost;
    const bool pinned = pins_[i] != kUnscheduled;
    Cost least = pinned && pins_[i] == now ? kInfiniteCost : fill(now, i + 1);
    if (issued(i) || (pinned ? pins_[i] != now : now < block_.partial.from)) return least;
    cycles_[i] = now;
    for (taken_[i] = 0; taken_[i] < count_of(options_[i]); ++taken_[i]) {
      if (keeps_units(now)) least = std::min(least, fill(now, i + 1));
    }
    cycles_[i] = kUnscheduled;
    taken_[i] = 0;
    return least;
  }

  [[nodiscard]] bool keeps_edges(Cycle now) const {
    return std::ranges::all_of(edges_, [&](const Edge& edge) {
      if (!issued(edge.from)) return !issued(edge.to);
      const Cycle delay = now - cycles_[edge.from];
      if (!issued(edge.to)) return delay < edge.most;
      return cycles_[edge.to] < now || delay >= edge.latency;
    });
  }

  [[nodiscard]] bool keeps_units(Cycle now) const {
    std::array<int, 8> held{};
    int holders = 0;
    bool alone = false;
    for (Index i = 0; i < size(); ++i) {
      bool holds = false;
      for (const UnitUse& use : options_[i][taken_[i]]) {
        if (!issued(i) || cycles_[i] + use.cycles <= now) continue;
        if (++held.at(use.unit) > machine_.units[use.unit].count) return false;
        holds = true;
      }
      holders += holds ? 1 : 0;
      alone = alone || (cycles_[i] == now && block_.instructions[i].serializing);
    }
    return std::ranges::count(cycles_, now) <= machine_.issue_width &&
           (!alone || machine_.ignore_serializing || holders == 1);
  }

  [[nodiscard]] bool keeps_registers(Cycle now) const {
    return std::ranges::all_of(machine_.registers, [&](const RegisterCount& limit) {
      return limit.count >= std::ranges::count_if(block_.values, [&](const Value& value) {
               if (value.file != limit.file || (value.def && !issued(*value.def))) return false;
               return (value.def ? cycles_[*value.def] : 0) == now || value.live_out ||
                      std::ranges::any_of(value.uses, [&](Index use) { return !issued(use); });
             });
    });
  }

  const Block& block_;
  const Machine& machine_;
  std::vector<Exit> exits_;
  std::vector<Edge> edges_;
  std::vector<std::vector<UnitOption>> options_;
  Schedule pins_;
  Cycle last_pin_;
  Schedule cycles_ = Schedule(size(), kUnscheduled);
  std::vector<Index> taken_ = std::vector<Index>(size());
  std::map<std::vector<int>, Cost> known_;
};

}  // namespace

Case with_side_constraints(Case c, unsigned seed, SideShape shape) {
  std::mt19937 random(~seed);
  if (shape.registers) add_random_values(c, random);
  if (shape.options) add_random_options(c.machine, random);
  const int one_in = std::max(2, count_of(c.block.edges) / 4);
  for (Edge& edge : c.block.edges) {
    if (shape.greatest_delays && roll(random, 1, one_in) == 1)
      edge.most = edge.latency + roll(random, 0, 1) * roll(random, 0, 4) + (one_in > 2 ? 2 : 0);
  }
  validate(c.block);
  validate(c.machine);
  return c;
}

std::optional<double> exhaustive_optimum(const Block& block, const Machine& machine) {
  return Exhaustion(block, machine).optimum();
}

}  // namespace supersched::testing
