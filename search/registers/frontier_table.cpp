#include "search/registers/frontier_table.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

namespace supersched::registers {
namespace {

constexpr std::size_t kFirstBuckets = 256;
constexpr Index kNoEntry = -1;

std::size_t hash_of(NodeSet set) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(set.data()), set.size_bytes()});
}

}  // namespace

FrontierTable::FrontierTable(const RankedProblem& ranked, std::size_t memory_bytes)
    : ranked_(&ranked), memory_bytes_(memory_bytes), buckets_(kFirstBuckets, kNoEntry) {}

Cost FrontierTable::cost_until_now(const Frontier& frontier) const {
  return frontier.paid() + Cost{ranked_->weight_from(frontier.open_exit())} * frontier.now();
}

void FrontierTable::link(Index entry) {
  entries_[entry].next =
      std::exchange(buckets_[entries_[entry].hash & (buckets_.size() - 1)], entry);
}

void FrontierTable::add(const Frontier& frontier, Cost bound) {
  const std::size_t bytes = std::span(entries_).size_bytes() + std::span(sets_).size_bytes() +
                            std::span(releases_).size_bytes() + std::span(holds_).size_bytes();
  if (2 * bytes > memory_bytes_ || bytes > kNever) *this = {*ranked_, memory_bytes_};
  entries_.push_back({bound == kInfiniteCost ? bound : bound - cost_until_now(frontier),
                      hash_of(frontier.remaining()), kNoEntry, count_of(releases_),
                      count_of(holds_), static_cast<std::int16_t>(frontier.delayed().size()),
                      static_cast<std::int16_t>(frontier.holds().size())});
  std::ranges::copy(frontier.remaining(), std::back_inserter(sets_));
  for (const auto [node, cycle] : frontier.delayed())
    releases_.push_back({node, cycle - frontier.now()});
  for (const auto [resource, until, amount] : frontier.holds())
    holds_.push_back({resource, until - frontier.now(), amount});
  if (entries_.size() <= buckets_.size()) return link(count_of(entries_) - 1);
  buckets_.assign(4 * buckets_.size(), kNoEntry);
  for (Index entry = 0; entry < count_of(entries_); ++entry) link(entry);
}

Cycle FrontierTable::delay_to_match(const Entry& entry, const Frontier& frontier) const {
  const Cycle now = frontier.now();
  Cycle delay = 0;
  for (const auto [node, cycle] :
       std::span(releases_).subspan(entry.first_release, entry.release_count))
    delay = std::max(delay, now + cycle - frontier.release(node));
  const auto holds = std::span(holds_).subspan(entry.first_hold, entry.hold_count);
  const bool alike = std::ranges::equal(holds, frontier.holds(), [](const auto& a, const auto& b) {
    return a.resource == b.resource && a.amount == b.amount;
  });
  for (std::size_t k = 0; k < holds.size(); ++k)
    delay = std::max(delay, now + holds[k].until - (alike ? frontier.holds()[k].until : now));
  return delay;
}

Cost FrontierTable::bound(const Frontier& frontier, Cost enough, std::uint64_t& ticks) const {
  const NodeSet remaining = frontier.remaining();
  const std::size_t hash = hash_of(remaining);
  const Cost weight = ranked_->weight_from(frontier.open_exit());
  const Cost so_far = cost_until_now(frontier);
  Cost best = 0;
  for (Index e = buckets_[hash & (buckets_.size() - 1)]; e != kNoEntry && best < enough;
       e = entries_[e].next) {
    const Entry& entry = entries_[e];
    ticks += 8;
    if (entry.hash != hash || so_far + entry.cost <= best ||
        !std::equal(remaining.begin(), remaining.end(), &sets_[e * remaining.size()]))
      continue;
    if (entry.cost == kInfiniteCost) return kInfiniteCost;
    best = std::max(best, so_far + entry.cost - weight * delay_to_match(entry, frontier));
  }
  return best;
}

}  // namespace supersched::registers
