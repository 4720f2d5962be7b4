// Learned nogoods: sets of bounds that no wanted schedule keeps all of. When all but one of a
// nogood's bounds hold, the last must be broken. Each nogood watches two bounds that do not hold
// yet, and is looked at only when one of them comes to (Moskewicz et al., 2001).
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "cp/nogoods/trail.hpp"

namespace supersched::cp {

class NogoodStore {
 public:
  /// The literals hold on the trail, and the last to come true go first. The nogood is true of the
  /// schedules that cost less than `limit`.
  void add(std::span<const Literal> literals, const Trail& trail, Cost limit);

  /// Pushes what the nogoods imply onto the trail. Gives a nogood that holds entirely, if any.
  std::optional<Index> propagate(Trail& trail, std::uint64_t& ticks);

  /// The trail has been cut back to this length.
  void cut_back(Index length) {
    seen_ = std::min(seen_, length);
    recheck_ = true;
  }

  /// Begins a search on a new trail, and drops what is not known to be true below `limit`.
  void start(const Trail& trail, Cost limit);

  /// At the root: if there are too many nogoods, drops the half that span the most decisions.
  void restart(const Trail& trail);

  /// Adds the reasons for a literal that the nogood implied, or with none for its failure.
  void explain(Index nogood, std::optional<Literal> literal, std::vector<Literal>& reasons) const;

  /// How many were added before it. Unlike its index, this outlasts a restart.
  [[nodiscard]] Index serial(Index nogood) const { return nogoods_[nogood].serial; }

 private:
  struct Nogood {
    std::vector<Literal> literals;  // It watches the first two.
    int decisions;  // How many it spanned when it was learned: the fewer, the more useful.
    Index serial;
    Cost limit;
  };
  struct Watch {
    Cycle value;
    Index nogood;
    Literal blocker;  // While this holds, the nogood cannot.
  };

  void watch(Index nogood);
  void watch_all(const Trail& trail);
  bool check(Index nogood, Trail& trail, std::uint64_t& ticks);
  std::optional<Index> wake(Literal before, Trail& trail, std::uint64_t& ticks);

  std::vector<Nogood> nogoods_;
  std::vector<std::vector<Watch>> watches_;  // For each side.
  Index seen_ = 0;                           // The moves before this one have woken their watches.
  /// A new nogood may imply something in an ancestor, which was propagated without it. So those
  /// from this one on are checked in full after each backtrack, until the next restart.
  Index first_recent_ = 0;
  bool recheck_ = false;
  bool restarted_ = false;  // The next check is at the root that later restarts return to.
  Index added_ = 0;
};

}  // namespace supersched::cp
