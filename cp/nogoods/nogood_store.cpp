#include "cp/nogoods/nogood_store.hpp"

namespace supersched::cp {

void NogoodStore::add(std::span<const Literal> literals, const Trail& trail, Cost limit) {
  int decisions = 0;
  Index last = Trail::kAtRoot;
  for (const Literal literal : literals) {
    const Index decision = trail[trail.origin(literal)].decision;
    decisions += std::exchange(last, decision) != decision ? 1 : 0;
  }
  nogoods_.push_back({{literals.begin(), literals.end()}, decisions, added_++, limit});
  watches_.resize(trail.bounds().by_side.size());
  watch(count_of(nogoods_) - 1);
}

void NogoodStore::watch(Index nogood) {
  const std::vector<Literal>& literals = nogoods_[nogood].literals;
  for (int k = 0; k < 2 && literals.size() > 1; ++k) {
    watches_[literals[k].side].push_back({literals[k].value, nogood, literals[1 - k].negated()});
  }
}

void NogoodStore::start(const Trail& trail, Cost limit) {
  std::erase_if(nogoods_, [&](const Nogood& nogood) { return nogood.limit < limit; });
  watch_all(trail);
}

void NogoodStore::restart(const Trail& trail) {
  constexpr std::size_t kMostNogoods = 4000;
  recheck_ = true;
  restarted_ = !nogoods_.empty();
  if (nogoods_.size() < kMostNogoods) return;
  std::ranges::reverse(nogoods_);  // Among equals, the newest stay.
  std::ranges::stable_sort(nogoods_, {}, &Nogood::decisions);
  nogoods_.resize(kMostNogoods / 2);
  watch_all(trail);
}

void NogoodStore::explain(Index nogood, std::optional<Literal> literal,
                          std::vector<Literal>& reasons) const {
  for (const Literal reason : nogoods_[nogood].literals) {
    if (!literal || reason.side != literal->negated().side) reasons.push_back(reason);
  }
}

void NogoodStore::watch_all(const Trail& trail) {
  recheck_ = true;
  restarted_ = !nogoods_.empty();
  watches_.assign(nogoods_.empty() ? 0 : trail.bounds().by_side.size(), {});
  for (Index k = 0; k < count_of(nogoods_); ++k) {
    std::ranges::partition(nogoods_[k].literals,
                           [&](Literal l) { return !trail.bounds().holds(l); });
    watch(k);
  }
  seen_ = trail.size();
  first_recent_ = 0;
}

/// False if the nogood holds entirely.
bool NogoodStore::check(Index nogood, Trail& trail, std::uint64_t& ticks) {
  const Literal* open = nullptr;
  for (const Literal& literal : nogoods_[nogood].literals) {
    ++ticks;
    if (trail.bounds().holds(literal)) continue;
    if (open != nullptr || trail.bounds().holds(literal.negated())) return true;
    open = &literal;
  }
  if (open != nullptr) trail.push(open->negated(), {Cause::Kind::kNogood, nogood});
  return open != nullptr;
}

std::optional<Index> NogoodStore::wake(Literal before, Trail& trail, std::uint64_t& ticks) {
  const Bounds& bounds = trail.bounds();
  std::vector<Watch>& watches = watches_[before.side];
  ticks += 1 + watches.size() / 2;
  for (std::size_t w = 0; w < watches.size(); ++w) {
    Watch& watch = watches[w];
    if (watch.value <= before.value || !bounds.holds({before.side, watch.value}) ||
        bounds.holds(watch.blocker))
      continue;
    std::vector<Literal>& literals = nogoods_[watch.nogood].literals;
    if (literals[0].side == before.side) std::swap(literals[0], literals[1]);
    watch.blocker = literals[0].negated();
    if (bounds.holds(watch.blocker)) continue;
    const auto open = std::find_if(literals.begin() + 2, literals.end(),
                                   [&](Literal l) { return !bounds.holds(l); });
    ticks += 6 + (open - literals.begin());
    if (open != literals.end()) {
      std::swap(literals[1], *open);
      watches_[literals[1].side].push_back({literals[1].value, watch.nogood, watch.blocker});
      watches[w--] = watches.back();
      watches.pop_back();
    } else if (bounds.holds(literals[0])) {
      return watch.nogood;
    } else {
      trail.push(watch.blocker, {Cause::Kind::kNogood, watch.nogood});
    }
  }
  return std::nullopt;
}

std::optional<Index> NogoodStore::propagate(Trail& trail, std::uint64_t& ticks) {
  if (nogoods_.empty()) return std::nullopt;
  if (std::exchange(recheck_, false)) {
    for (Index k = count_of(nogoods_) - 1; k >= first_recent_; --k) {
      if (!check(k, trail, ticks)) return k;
    }
    if (std::exchange(restarted_, false) && trail.at_root()) first_recent_ = count_of(nogoods_);
  }
  for (; seen_ < trail.size(); ++seen_) {
    if (const std::optional<Index> broken = wake(trail[seen_].before, trail, ticks)) return broken;
  }
  return std::nullopt;
}

}  // namespace supersched::cp
