#include "search/orders/prefix_table.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "models/checked.hpp"

namespace supersched::orders {
namespace {

constexpr std::size_t kFirstBuckets = 256;

}  // namespace

PrefixTable::PrefixTable(const Facts& facts, Picks picks, std::size_t memory_bytes)
    : facts_(&facts),
      picks_(picks),
      memory_bytes_(std::min<std::size_t>(memory_bytes, kNone)),
      buckets_(kFirstBuckets) {}

PrefixTable::Entry PrefixTable::describe(const Prefix& prefix) {
  const PipelineState& state = prefix.state();
  const Cycle now = prefix.now();
  own_waits_.clear();
  for (Index unit = 0; unit < count_of(state.free_from()); ++unit) {
    if (state.free_from()[unit] > now) own_waits_.push_back({unit, state.free_from()[unit] - now});
  }
  if (state.written() - facts_->least_first_write > now) {
    own_waits_.push_back({kWriteBack, state.written() - now});
  }
  for (const Index node : prefix.delayed()) {
    own_waits_.push_back({kFirstNode + node, prefix.release(node) - now});
  }
  const bool begun = state.now() == now;
  return {0,
          kNone,
          0,
          0,
          static_cast<std::uint8_t>(begun ? facts_->problem.pipeline->width - state.slots() : 0),
          begun && state.opened()};
}

PrefixTable::Bucket& PrefixTable::bucket_of(const Prefix& prefix, const Entry& now) {
  own_key_.assign(prefix.remaining().begin(), prefix.remaining().end());
  std::uint64_t hash = prefix.hash();
  const auto add = [&](Word word) {
    own_key_.push_back(word);
    hash = std::rotl((hash ^ word) * 0x9e3779b97f4a7c15, 29);
  };
  if (picks_ == Picks::kInTurn) {
    add(2U * now.slots_used + static_cast<unsigned>(now.opened));
    for (const auto [due, skipped] : prefix.state().turns()) add(256U * due + skipped);
    std::ranges::sort(own_waits_, {}, &Wait::place);
    for (const Wait& wait : own_waits_) add(std::bit_cast<Word>(wait));
    own_waits_.clear();
  }
  own_hash_ = static_cast<std::uint32_t>(hash ^ (hash >> 32));
  for (std::size_t b = own_hash_;; ++b) {
    Bucket& bucket = buckets_[b & (buckets_.size() - 1)];
    if (bucket.entry == kNone) return bucket;
    const Word* key = &keys_[bucket.first_word];
    if (bucket.hash == own_hash_ && std::ranges::equal(own_key_, std::span(key + 1, *key))) {
      return bucket;
    }
  }
}

void PrefixTable::add(const Prefix& prefix, Cost cost, std::uint64_t& ticks) {
  make_room();
  Entry entry = describe(prefix);
  Bucket& bucket = bucket_of(prefix, entry);
  if (bucket.entry == kNone) {
    bucket = {own_hash_, static_cast<std::uint32_t>(keys_.size())};
    keys_.push_back(own_key_.size());
    keys_.insert(keys_.end(), own_key_.begin(), own_key_.end());
    ++key_count_;
  }
  entry.cost = cost - Cost{facts_->ranked.weight_from(prefix.open_exit())} * prefix.now();
  entry.next = std::exchange(bucket.entry, entries_.size());
  entry.first_wait = static_cast<std::uint32_t>(waits_.size());
  entry.wait_count = static_cast<std::uint16_t>(own_waits_.size());
  waits_.insert(waits_.end(), own_waits_.begin(), own_waits_.end());
  entries_.push_back(entry);
  ticks += 30;
}

/// The first cycle in which what an entry waited for is over in `prefix`, or can first matter.
Cycle PrefixTable::end_of_wait(Index place, const Prefix& prefix, const PrefixBound& bound) const {
  const PipelineState& state = prefix.state();
  if (place < kWriteBack) return state.free_from()[place];
  // Nothing that is still to come can write sooner than this, whatever was written before.
  if (place == kWriteBack)
    return std::max(state.written(), prefix.now() + facts_->least_first_write);
  const Index node = place - kFirstNode;
  SUPERSCHED_ASSERT(contains(prefix.remaining(), node));
  return facts_->problem.is_real(node)
             ? state.first_cycle(facts_->timing(node), prefix.release(node))
             : std::max(prefix.release(node), bound.cycle_of(facts_->exit_number[node]));
}

/// Line the old prefix up with the new one, and then move it earlier by the result. It has then
/// used no more slots of the present cycle, and each of its waits ends no later than the new one's.
/// So every completion of the new prefix is one of the old, that many cycles later.
Cycle PrefixTable::shift(const Entry& old, const Entry& now, const Prefix& prefix,
                         const PrefixBound& bound) const {
  Cycle cycles = old.slots_used > now.slots_used || (old.opened && !now.opened) ? 1 : 0;
  for (const auto [place, wait] : std::span(waits_).subspan(old.first_wait, old.wait_count)) {
    const Cycle own_wait = std::max(end_of_wait(place, prefix, bound) - prefix.now(), 0);
    cycles = std::max(cycles, wait - own_wait);
  }
  return cycles;
}

Cost PrefixTable::find(const Prefix& prefix, const PrefixBound& bound, Cost enough,
                       std::uint64_t& ticks) {
  const Entry now = describe(prefix);
  const Cost weight = facts_->ranked.weight_from(prefix.open_exit());
  Cost best = 0;
  ticks += 25;
  for (auto e = bucket_of(prefix, now).entry; e != kNone && best < enough; e = entries_[e].next) {
    const Entry& old = entries_[e];
    const Cost unshifted = old.cost + weight * prefix.now();
    ticks += 2;
    if (unshifted < enough) continue;
    best = std::max(best, unshifted - weight * shift(old, now, prefix, bound));
    ticks += old.wait_count;
  }
  return best;
}

/// A full table starts afresh. Its vectors may be half empty, and that counts.
void PrefixTable::make_room() {
  const std::size_t bytes = buckets_.size() * sizeof(Bucket) + keys_.size() * sizeof(Word) +
                            entries_.size() * sizeof(Entry) + waits_.size() * sizeof(Wait);
  if (2 * bytes > memory_bytes_) *this = PrefixTable(*facts_, picks_, memory_bytes_);
  if (2 * key_count_ < buckets_.size()) return;
  for (const Bucket& bucket : std::exchange(buckets_, std::vector<Bucket>(2 * buckets_.size()))) {
    if (bucket.entry == kNone) continue;
    std::size_t b = bucket.hash;
    while (buckets_[b & (buckets_.size() - 1)].entry != kNone) ++b;
    buckets_[b & (buckets_.size() - 1)] = bucket;
  }
}

}  // namespace supersched::orders
