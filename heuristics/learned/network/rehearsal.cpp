#include "heuristics/learned/network/rehearsal.hpp"

#include <ranges>

namespace supersched {
namespace {

constexpr Index kMostRehearsed = 32;
/// Deadlines pick their instructions from this many.
constexpr Index kMostRanked = 64;

using Order = std::array<Index, kMostRanked>;

/// Each instruction comes after its predecessors.
std::span<Index> list_from(std::span<const WatchedExit> watched, Index first,
                           std::span<Index> room) {
  std::size_t size = 0;
  for (Index k = first; k < count_of(watched); ++k) {
    for (const Index i : std::views::reverse(watched[k].load.pending())) {
      if (size == room.size()) return room;
      room[size] = i;
      size += k == first || watched[k - 1].load.tail(i) < 0 ? 1 : 0;
    }
  }
  return room.first(size);
}

Rehearsal rehearse(OpenExits& exits, std::span<const Index> order) {
  const std::span<const WatchedExit> watched = exits.watched();
  Placement& placement = exits.placement();
  Rehearsal result;  // NOLINT(*-member-init): only the watched exits are used.
  result.total = placement.schedule(order);
  result.is_whole =
      order.size() == watched.back().load.pending().size() && placement.is_in_sight(order.back());
  for (Index k = 0; k < count_of(watched); ++k) {
    const Index exit = exits.workload().problem().exits[watched[k].number].node;
    result.exits[k] = placement.has_scheduled(exit) ? placement.cycle_of(exit)
                                                    : watched[k].load.reached(placement, order);
  }
  return result;
}

}  // namespace

Rehearsal rehearse_from(OpenExits& exits, Index first) {
  Order room;  // NOLINT(*-member-init): filled as used.
  return rehearse(exits, list_from(exits.watched(), first, std::span(room).first(kMostRehearsed)));
}

Rehearsal rehearse_for(OpenExits& exits, const PerExit<Cycle>& deadlines) {
  Order room;  // NOLINT(*-member-init): filled as used.
  const std::span<Index> order = list_from(exits.watched(), 0, room);
  Order due;  // NOLINT(*-member-init)
  // The list is nearly in order already, which suits an insertion sort.
  for (Index place = 0; place < count_of(order); ++place) {
    const Index node = order[place];
    Cycle latest = kNever;
    for (Index k = 0; k < count_of(exits.watched()); ++k)
      latest = std::min(latest, deadlines[k] - exits.watched()[k].load.tail(node));
    Index to = place;
    for (; to > 0 && due[to - 1] > latest; --to) {
      due[to] = due[to - 1];
      order[to] = order[to - 1];
    }
    due[to] = latest;
    order[to] = node;
  }
  return rehearse(exits, order.first(std::min(count_of(order), kMostRehearsed)));
}

}  // namespace supersched
