#include "cp/nogoods/search_log.hpp"

#include <algorithm>

namespace supersched::cp {

void SearchLog::add(Entry entry) {
  bytes_ +=
      sizeof(Entry) + sizeof(Literal) * entry.nogood.size() + sizeof(Hint) * entry.hints.size();
  entries_.push_back(std::move(entry));
}

void SearchLog::note_root(const Trail& trail, const NogoodStore& nogoods) {
  hints_.clear();
  const Index first = moves_noted_;
  while (moves_noted_ < trail.size() && trail[moves_noted_].decision == Trail::kAtRoot)
    ++moves_noted_;
  if (moves_noted_ == first) return;
  // A move keeps only the bound that it replaced, so its own is found from the trail's end.
  std::vector<Cycle> bounds = trail.bounds().by_side;
  std::vector<Literal> deduced(trail.size() - first);
  for (Index move = trail.size() - 1; move >= first; --move) {
    const auto [side, before] = trail[move].before;
    deduced[move - first] = {side, std::exchange(bounds[side], before)};
  }
  for (Index move = first; move < moves_noted_; ++move) {
    Entry entry{{deduced[move - first].negated()}, {}};
    if (const Cause cause = trail[move].cause; cause.kind == Cause::Kind::kNogood)
      entry.hints.push_back(hint_for(nogoods, cause.index));
    add(std::move(entry));
  }
}

void SearchLog::note_overloads(std::span<const Overload> overloads) {
  for (auto it = overloads.rbegin(); it != overloads.rend(); ++it)
    hints_.push_back({.overload = *it});
}

void SearchLog::note_use(const NogoodStore& nogoods, Index nogood) {
  hints_.push_back(hint_for(nogoods, nogood));
}

void SearchLog::note_learned(std::span<const Literal> nogood) {
  entry_of_learned_.push_back(count_of(entries_));
  add({{nogood.begin(), nogood.end()}, {hints_.rbegin(), hints_.rend()}});
}

}  // namespace supersched::cp
