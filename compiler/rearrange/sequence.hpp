// An arrangement's order, and the one move that changes it.
#pragma once

#include <span>
#include <vector>

#include "compiler/rearrange/arrangement.hpp"

namespace supersched::assembly {

/// It takes the operation at one end of a window to the other. What that needs, or what needs it,
/// is dragged along, so every move keeps the dependences.
struct Move {
  Index first;  ///< The window starts at this place of a trip, and in a loop may run into the next.
  Index length;  ///< It is no longer than a trip.
  bool upward;
  bool drags_flags = false;  ///< All that shares the flags' value is dragged too.
};

class Sequence {
 public:
  /// It works on these places. A loop keeps to so many stages.
  Sequence(const RegionModel& model, std::vector<Index>& places, int stages);

  /// The place is below two trips.
  [[nodiscard]] Index at(Index place) const {
    return order_[place < size_ ? place : place - size_];
  }
  [[nodiscard]] std::span<const Index> places() const { return places_; }

  /// Returns false, and changes nothing, if all would be dragged or a join would break.
  bool make(const Move& move);
  void undo();

  [[nodiscard]] std::span<const Index> dragged() const { return dragged_; }
  /// How much longer the last move has made the values' lives, roughly.
  [[nodiscard]] Index stretch() const { return stretch_; }

 private:
  struct Link {
    Index operation;
    Index reach;  ///< The dependence's distance, in places.
    bool is_flags;
  };

  void link(Index from, Index to, int distance, bool is_flags = false);
  void mark_dragged(const Move& move);
  void put(Index index, Index operation, Index displacement);
  [[nodiscard]] bool keeps_joins() const;

  const RegionModel& model_;
  Index size_;
  std::vector<Index>& places_;
  std::vector<Index> order_;
  std::vector<std::vector<Link>> before_;
  std::vector<std::vector<Link>> after_;
  std::vector<Index> pull_;  // It is the webs that an operation ends, less those that it starts.
  bool has_joins_ = false;

  // These describe the last move. They are indexed from the window's start, as it was.
  Index first_ = 0;
  std::vector<Index> window_;
  std::vector<Index> displacements_;
  std::vector<char> marks_;
  std::vector<Index> dragged_;
  Index stretch_ = 0;
};

}  // namespace supersched::assembly
