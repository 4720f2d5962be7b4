#include "compiler/dependences.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>

namespace supersched {
namespace {

/// The made-up registers, which follow the real ones. Whatever must keep its order with a kind of
/// instruction reads the one that this kind writes.
enum MadeUpRegister : std::uint8_t { kReturned, kVolatileOrder, kBarrierOrder, kMadeUpCount };

}  // namespace

DependenceBuilder::DependenceBuilder(Register register_count, bool speculate_loads)
    : register_count_(register_count),
      speculate_loads_(speculate_loads),
      places_(register_count + kMadeUpCount) {}

void DependenceBuilder::add_registers(Index instruction, const Operation& operation) {
  for (const Register reg : operation.uses) read(instruction, reg);
  for (const Register reg : operation.defs) write(instruction, reg);
  read(instruction, register_count_ + kBarrierOrder);
  if (operation.is_fixed) write(instruction, register_count_ + kBarrierOrder);
}

void DependenceBuilder::add(Index instruction, const Operation& operation) {
  add_registers(instruction, operation);
  const MemoryReference& memory = operation.memory;
  if (operation.is_call()) {
    access_memory({instruction, kAnyMemory, true}, true);
  } else if (memory.writes || (memory.reads && memory.alias != kConstantMemory)) {
    access_memory({instruction, memory.alias, memory.writes}, memory.reads);
  }
  // A call may never return, so nothing that may trap crosses it.
  const bool may_trap = operation.may_trap || (memory.reads && !speculate_loads_);
  if (may_trap) read(instruction, register_count_ + kReturned);
  if (operation.is_call()) write(instruction, register_count_ + kReturned);
  if (memory.is_volatile) write(instruction, register_count_ + kVolatileOrder);
  stay_below_branch(instruction, operation, may_trap);
}

void DependenceBuilder::pass_branch(Index branch, std::function<bool(Register)> guards) {
  branches_.push_back({branch, std::move(guards)});
}

void DependenceBuilder::rewind(const Mark& mark) {
  for (; changes_.size() > mark.changes; changes_.pop_back()) {
    places_[changes_.back().place] = changes_.back().before;
  }
  accesses_.resize(mark.accesses);
  branches_.resize(mark.branches);
}

void DependenceBuilder::depend(Index from, Index to, Hazard hazard, Index place) {
  if (from < 0 || from == to) return;
  found_.push_back({from, to, hazard, place < register_count_ ? place : kNoRegister});
}

void DependenceBuilder::read(Index instruction, Index place) {
  Place& state = places_[place];
  depend(state.writer, instruction, Hazard::kTrue, place);
  changes_.push_back({place, state});
  reads_.push_back({instruction, state.last_read});
  state.last_read = count_of(reads_) - 1;
}

void DependenceBuilder::write(Index instruction, Index place) {
  Place& state = places_[place];
  depend(state.writer, instruction, Hazard::kOutput, place);
  for (Index r = state.last_read; r >= 0; r = reads_[r].previous) {
    depend(reads_[r].instruction, instruction, Hazard::kAnti, place);
  }
  changes_.push_back({place, state});
  state = {instruction, -1};
}

void DependenceBuilder::access_memory(const MemoryAccess& access, bool reads) {
  if (access.alias >= count_of(shielded_for_)) shielded_for_.resize(access.alias + 1, -1);
  for (const MemoryAccess& earlier : std::views::reverse(accesses_)) {
    const bool overlaps = access.alias < 0 || earlier.alias < 0 || access.alias == earlier.alias;
    if (!overlaps || !(access.writes || earlier.writes)) continue;
    if (earlier.alias >= 0 && shielded_for_[earlier.alias] == access.instruction) continue;
    const Hazard after_write = reads ? Hazard::kTrue : Hazard::kOutput;
    depend(earlier.instruction, access.instruction, earlier.writes ? after_write : Hazard::kAnti,
           kNoRegister);
    if (!earlier.writes) continue;
    if (earlier.alias < 0 || earlier.alias == access.alias) break;
    shielded_for_[earlier.alias] = access.instruction;
  }
  accesses_.push_back(access);
}

void DependenceBuilder::stay_below_branch(Index instruction, const Operation& operation,
                                          bool may_trap) {
  const bool has_effects = may_trap || operation.memory.writes || operation.memory.is_volatile ||
                           operation.is_call() || operation.is_fixed;
  // Branches keep their order, so the lowest that it must not pass stands for all.
  const auto lowest = std::find_if(branches_.rbegin(), branches_.rend(), [&](const Branch& branch) {
    return has_effects || std::ranges::any_of(operation.defs, std::cref(branch.guards));
  });
  if (lowest == branches_.rend()) return;
  depend(lowest->instruction, instruction, Hazard::kControl, kNoRegister);
}

std::vector<Dependence> register_dependences(std::span<const Operation* const> path,
                                             Register register_count, bool repeats) {
  // The second of two trips has all that any later one has.
  const Index size = count_of(path);
  const Index start = repeats ? size : 0;
  const auto in_trip = [&](Index i) { return i < size ? i : i - size; };
  DependenceBuilder builder(register_count);
  for (Index i = 0; i < start + size; ++i) builder.add_registers(i, *path[in_trip(i)]);
  std::vector<Dependence> found;
  for (const Dependence& each : std::move(builder).take()) {
    if (each.to < start) continue;
    found.push_back(
        {in_trip(each.from), in_trip(each.to), each.hazard, each.reg, each.from < start ? 1 : 0});
  }
  return found;
}

std::vector<Edge> to_edges(std::span<const Dependence> dependences,
                           const std::function<Cycle(const Dependence&)>& latency) {
  std::vector<Edge> edges;
  edges.reserve(dependences.size());
  for (const Dependence& each : dependences) edges.push_back({each.from, each.to, latency(each)});
  merge_parallel_edges(edges);
  return edges;
}

void merge_parallel_edges(std::vector<Edge>& edges) {
  std::ranges::sort(edges, {}, [](const Edge& e) { return std::tuple(e.to, e.from, -e.latency); });
  const auto repeats =
      std::ranges::unique(edges, {}, [](const Edge& e) { return std::pair(e.to, e.from); });
  edges.erase(repeats.begin(), repeats.end());
}

}  // namespace supersched
