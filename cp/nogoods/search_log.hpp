// What a search has learned, in order, for certifier/ to make a proof of.
//
// Each entry must follow from those before it by edges, tails, the cost limit and its hints. So a
// deduction of any other kind must be left out while Context::log is set.
#pragma once

#include <span>
#include <vector>

#include "cp/filters/filter.hpp"
#include "cp/nogoods/nogood_store.hpp"

namespace supersched::cp {

/// What a deduction rests on: an earlier entry, or else an overload.
struct Hint {
  static constexpr Index kNoEntry = -1;

  Index entry = kNoEntry;
  Overload overload{};
};

class SearchLog {
 public:
  struct Entry {
    std::vector<Literal> nogood;
    std::vector<Hint> hints;  ///< They are empty if one resource deduced it at the root.
  };

  /// Begins on a failure. Nogoods leave out what holds at the root, so that is entered first.
  void note_root(const Trail& trail, const NogoodStore& nogoods);

  /// The trail has been cut back to this length.
  void cut_back(Index length) { moves_noted_ = std::min(moves_noted_, length); }

  /// These two are called for each deduction that the failure needs, from the last to the first.
  void note_overloads(std::span<const Overload> overloads);
  void note_use(const NogoodStore& nogoods, Index nogood);

  /// Ends a failure with its nogood, which is the next that the store gets.
  void note_learned(std::span<const Literal> nogood);

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] std::vector<Entry> take_entries() && { return std::move(entries_); }

 private:
  [[nodiscard]] Hint hint_for(const NogoodStore& nogoods, Index nogood) const {
    return {entry_of_learned_[nogoods.serial(nogood)]};
  }
  void add(Entry entry);

  std::vector<Entry> entries_;
  std::vector<Index> entry_of_learned_;
  std::vector<Hint> hints_;  // Those of the present failure, with the last first.
  Index moves_noted_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace supersched::cp
