#include "search/cycles/move_tree.hpp"

#include <algorithm>

#include "models/checked.hpp"

namespace supersched::cycles {

void MoveTree::restart() {
  forced_.clear();
  remedies_.clear();
  forks_.clear();
  unban_down_to(0);
}

bool MoveTree::is_forced(Index node) const {
  return std::ranges::find(forced_, node) != forced_.end();
}

bool MoveTree::outranks(Index node, Index other, std::uint64_t& ticks) const {
  ++ticks;
  return superiority_ != nullptr && node < other && superiority_->is_superior(node, other, ticks);
}

void MoveTree::play(Frontier& frontier, std::uint64_t& ticks) {
  Room room = frontier.room();
  bool idle = true;
  move_.clear();
  const auto issue = [&](Index node) {
    SUPERSCHED_ASSERT(contains(frontier.ready(), node) && room.fits(node));
    room.take(node);
    frontier.issue(node);
    move_.push_back(node);
  };
  for (const Index node : forced_) issue(node);
  // A node that becomes ready over an edge of latency 0 has a higher rank, so it is still seen.
  for (Index node = first_from(frontier.ready(), 0); node != kNoNode;
       node = first_from(frontier.ready(), node + 1)) {
    ticks += 2;
    if (!room.fits(node)) continue;
    idle = false;
    const auto keeps_out = [&](Index banned) {
      return banned == node ||
             (contains(frontier.ready(), banned) && outranks(banned, node, ticks));
    };
    if (std::ranges::none_of(banned_, keeps_out)) issue(node);
  }
  ticks += 30 + 15 * move_.size();
  if (!frontier.finished()) frontier.advance(idle && move_.empty());
}

void MoveTree::ban(Index node) {
  include(is_banned_, node);
  banned_.push_back(node);
}

void MoveTree::unban_down_to(Index count) {
  for (; count_of(banned_) > count; banned_.pop_back()) exclude(is_banned_, banned_.back());
}

bool MoveTree::force(const Frontier& frontier, Index node, Room& room, Reason& reason,
                     std::uint64_t& ticks) {
  if (is_forced(node)) return true;
  if (contains(is_banned_, node)) return false;
  if (!contains(frontier.ready(), node)) {
    // It waits only for predecessors at latency 0, which must then issue now too.
    for (const Arc& arc : ranked_->problem().graph.predecessors(node)) {
      if (!contains(frontier.remaining(), arc.node)) continue;
      reason.releases.push_back({arc.node, frontier.now()});
      if (!force(frontier, arc.node, room, reason, ticks)) return false;
    }
  }
  for (Index other = first_from(frontier.ready(), 0);
       other != kNoNode && other < node && room.fits(node);
       other = first_from(frontier.ready(), other + 1)) {
    if (!outranks(other, node, ticks)) continue;
    reason.releases.push_back({other, frontier.now()});
    if (!force(frontier, other, room, reason, ticks)) return false;
  }
  if (const Index resource = room.lacking(node); resource != kNoNode) {
    if (frontier.held(resource, frontier.now()) > 0) reason.holds |= ResourceSet{1} << resource;
    return false;
  }
  room.take(node);
  forced_.push_back(node);
  return true;
}

/// The branches split the moves that have a remedy. The branch of a node to issue forces it, and
/// bans those before it. The branches that drop ban every node to issue, and each drops one node
/// and forces the nodes to drop that are listed before it. False if the branch has no move.
bool MoveTree::enter_next_branch(const Frontier& frontier, Fork& fork, Reason& reason,
                                 std::uint64_t& ticks) {
  const Index branch = fork.next++;
  SUPERSCHED_ASSERT(fork.first <= branch && branch < fork.end && fork.end == count_of(remedies_));
  SUPERSCHED_ASSERT(fork.forced_before <= count_of(forced_) &&
                    fork.banned_before <= count_of(banned_));
  forced_.resize(fork.forced_before);
  unban_down_to(fork.banned_before);
  if (branch > fork.first && branch <= fork.first_drop) {
    // The last branch tried every move with this node, so it stays banned for the rest of the fork.
    const Index refuted = remedies_[branch - 1];
    if (!contains(is_banned_, refuted)) ban(refuted);
    fork.banned_before = count_of(banned_);
  }
  Room room = frontier.room();
  for (const Index node : forced_) room.take(node);
  if (branch < fork.first_drop) return force(frontier, remedies_[branch], room, reason, ticks);

  // These branches run backwards, so the least urgent node is the first to be dropped.
  const Index dropped = fork.first_drop + (fork.end - 1 - branch);
  for (Index k = fork.first_drop; k < dropped; ++k) {
    if (!force(frontier, remedies_[k], room, reason, ticks)) return false;
  }
  if (is_forced(remedies_[dropped])) return false;
  ban(remedies_[dropped]);
  return true;
}

bool MoveTree::next(const Frontier& frontier, const Remedies& remedies, Reason& reason,
                    std::uint64_t& ticks) {
  const Index first = count_of(remedies_);
  remedies_.insert(remedies_.end(), remedies.issue.begin(), remedies.issue.end());
  const Index first_drop = count_of(remedies_);
  remedies_.insert(remedies_.end(), remedies.drop.begin(), remedies.drop.end());
  forks_.push_back(
      {first, first_drop, count_of(remedies_), first, count_of(forced_), count_of(banned_)});
  while (!forks_.empty()) {
    Fork& fork = forks_.back();
    ticks += 12;
    if (fork.next == fork.end) {
      remedies_.resize(fork.first);
      forks_.pop_back();
    } else if (enter_next_branch(frontier, fork, reason, ticks)) {
      return true;
    }
  }
  return false;
}

}  // namespace supersched::cycles
