#include "heuristics/learned/network/placement.hpp"

#include <bit>

namespace supersched {
namespace {

constexpr Cycle kCyclesInSight = 31;
constexpr std::uint32_t kAllInSight = (1U << kCyclesInSight) - 1;
constexpr Cycle kLastInSight = kCyclesInSight - 1;
constexpr int kMantissaBits = 23;
constexpr int kExponentBias = 127;

using SignedWords = std::int32_t __attribute__((vector_size(sizeof(PerOption))));

/// Reads the place of each word's highest bit from its exponent as a float. Zero gives a negative.
PerOption highest_bit(SignedWords words) {
  const auto bits = std::bit_cast<SignedWords>(__builtin_convertvector(words, PerOption));
  return __builtin_convertvector((bits >> kMantissaBits) - kExponentBias, PerOption);
}

}  // namespace

inline Placement::Cycles Placement::Room::fitting(const KindLoad& load) const {
  const Cycles serializing = Cycles{} - static_cast<std::uint32_t>(load.serializing);
  return (empty | ~serializing) & open & lanes[load.narrow_lanes[0]].one &
         lanes[load.narrow_lanes[1]].one;
}

inline void Placement::Room::take(const KindLoad& load, Cycles cycle) {
  const auto take_from = [&](Lane& lane, Cycles cycles) {
    lane.one &= ~cycles | lane.two;
    lane.two &= ~cycles;
  };
  const Cycles held = (cycle << std::min(load.occupancy, kCyclesInSight)) - cycle;
  take_from(lanes[load.narrow_lanes[0]], held);
  take_from(lanes[load.narrow_lanes[1]], cycle);
  lanes.back() = {~Cycles{}, ~Cycles{}};
  empty &= ~held;
  open &= ~(cycle & (Cycles{} - static_cast<std::uint32_t>(load.serializing)));
}

void Placement::start(const Workload& workload, const ListState& state,
                      const Shortlist& shortlist) {
  workload_ = &workload;
  state_ = &state;
  nodes_.resize(workload.problem().size());
  ++decision_;
  find_room();
  for (Index c = 0; c < kMostOptions; ++c) {
    const Cycles now = (Cycles{0, 1, 2, 3} == static_cast<std::uint32_t>(c)) & 1;
    const Option node = shortlist.options[c];
    chosen_[c] = node.value_or(-1);
    if (node) {
      room_.take(workload.load(*node), now);
    } else {
      room_.open &= ~now;
    }
  }
}

void Placement::find_room() {
  const Lanes share = workload_->unit_share();
  const Cycles all = Cycles{} + kAllInSight;
  // Here the words are those of the resources.
  Cycles one = all;
  Cycles two = all & (share < 1);
  room_.empty = room_.open = all;
  for (Cycle c = 0; c < kCyclesInSight; ++c) {
    const Lanes taken = workload_->taken(*state_, state_->now() + c);
    if (largest_lane(taken) == 0) break;
    room_.empty &= ~(1U << c);
    one &= ~((taken + share > 1) & 1 << c);
    two &= ~((taken > 0) & 1 << c);
  }
  for (int lane = 0; lane < kLaneCount; ++lane)
    room_.lanes[lane] = {all & one[lane], all & two[lane]};
  room_.lanes.back() = {all, all};
}

void Placement::find_first_cycle(Index node) {
  Entry& entry = nodes_[node];
  const Cycle wait = std::clamp(state_->earliest(node) - state_->now(), 0, kCyclesInSight);
  Cycles allowed = room_.fitting(workload_->load(node)) & (~0U << wait);
  allowed &= entry.allowed | (entry.bounded_in == decision_ ? 0 : ~0U);
  const Cycles chosen = chosen_ == static_cast<std::uint32_t>(node);
  allowed |= -allowed | chosen;  // Every cycle from the first on is allowed.
  entry.allowed = allowed & ~chosen;
  entry.final_in = decision_;
  for (const Arc& arc : workload_->successors(node)) {
    Entry& next = nodes_[arc.node];
    next.allowed |= next.bounded_in == decision_ ? 0 : ~0U;
    next.allowed &= allowed << std::min(arc.latency, kCyclesInSight);
    next.bounded_in = decision_;
  }
}

void Placement::place(std::span<const Index> nodes) {
  Room room = room_;
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    Entry& entry = nodes_[*node];
    if (entry.final_in != decision_) find_first_cycle(*node);
    const KindLoad& load = workload_->load(*node);
    const Cycles free = entry.allowed & room.fitting(load);
    const Cycles first = free & -free;
    room.take(load, first);
    const Cycles chosen = chosen_ == static_cast<std::uint32_t>(*node);
    entry.cycle = highest_bit(std::bit_cast<SignedWords>(first | (chosen & 1)));
  }
}

PerOption Placement::schedule(std::span<const Index> nodes) {
  ++schedule_;
  for (const Index i : nodes) {
    const Cycle wait = std::clamp(state_->earliest(i) - state_->now(), 0, kCyclesInSight);
    nodes_[i].released = Cycles{} + (~0U << wait);
    nodes_[i].scheduled_in = schedule_;
  }
  Room room = room_;
  PerOption total{};
  for (const Index i : nodes) {
    Entry& entry = nodes_[i];
    const KindLoad& load = workload_->load(i);
    const Cycles chosen = chosen_ == static_cast<std::uint32_t>(i);
    Cycles free = entry.released & room.fitting(load);
    for (Cycle k = 1; k < std::min(load.occupancy, kCyclesInSight); ++k)
      free &= ~((~room.lanes[load.narrow_lanes[0]].one & kAllInSight) >> k);
    free = (free | 1U << kLastInSight) & ~chosen;
    room.take(load, free & -free);
    const Cycles first = (free & -free) | (chosen & 1);
    total += entry.cycle = highest_bit(std::bit_cast<SignedWords>(first));
    for (const Arc& arc : workload_->successors(i))
      nodes_[arc.node].released &= -first << std::min(arc.latency, kCyclesInSight);
  }
  return total;
}

bool Placement::is_in_sight(Index node) const {
  return largest_lane(cycle_of(node)) < kLastInSight;
}

}  // namespace supersched
