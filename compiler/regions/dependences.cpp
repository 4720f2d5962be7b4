#include "compiler/regions/dependences.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>

namespace supersched {
namespace {

/// The made-up registers, which follow the real ones. Whatever must keep its order with a kind of
/// instruction reads the one that this kind writes.
enum MadeUpRegister : std::uint8_t { kReturned, kVolatileOrder, kBarrierOrder, kMadeUpCount };

bool can_speculate(const Effects& effects) {
  return !(effects.writes_memory || effects.may_trap || effects.may_not_return ||
           effects.is_volatile || effects.is_barrier);
}

}  // namespace

DependenceBuilder::DependenceBuilder(Register register_count)
    : register_count_(register_count), places_(register_count + kMadeUpCount) {}

void DependenceBuilder::add(Index instruction, const Effects& effects) {
  for (const Register reg : effects.uses) read(instruction, reg);
  for (const Register reg : effects.defs) write(instruction, reg);
  if (effects.writes_memory || (effects.reads_memory && effects.alias != kConstantMemory)) {
    access_memory({instruction, effects.alias, effects.writes_memory}, effects.reads_memory);
  }
  if (effects.may_trap) read(instruction, register_count_ + kReturned);
  if (effects.may_not_return) write(instruction, register_count_ + kReturned);
  if (effects.is_volatile) write(instruction, register_count_ + kVolatileOrder);
  read(instruction, register_count_ + kBarrierOrder);
  if (effects.is_barrier) write(instruction, register_count_ + kBarrierOrder);
  stay_below_branch(instruction, effects);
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

void DependenceBuilder::stay_below_branch(Index instruction, const Effects& effects) {
  // Branches keep their order, so the lowest that it must not pass stands for all.
  const auto lowest = std::find_if(branches_.rbegin(), branches_.rend(), [&](const Branch& branch) {
    return !can_speculate(effects) || std::ranges::any_of(effects.defs, std::cref(branch.guards));
  });
  if (lowest == branches_.rend()) return;
  depend(lowest->instruction, instruction, Hazard::kControl, kNoRegister);
}

std::vector<Edge> to_edges(std::span<const Dependence> dependences,
                           const std::function<Cycle(const Dependence&)>& latency) {
  std::vector<Edge> edges;
  edges.reserve(dependences.size());
  for (const Dependence& each : dependences) edges.push_back({each.from, each.to, latency(each)});
  std::ranges::sort(edges, {}, [](const Edge& e) { return std::tuple(e.to, e.from, -e.latency); });
  const auto repeats =
      std::ranges::unique(edges, {}, [](const Edge& e) { return std::pair(e.to, e.from); });
  edges.erase(repeats.begin(), repeats.end());
  return edges;
}

}  // namespace supersched
