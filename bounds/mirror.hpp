// A block with one exit, with time running backwards.
//
// A conflict near the end, which a forward search meets in every branch, is the first thing that a
// search of the mirror meets. A non-pipelined instruction starts there in the last cycle that it
// holds its unit, so what it does not hold throughout is left out, and an edge that would turn
// negative is replaced by the paths that run through it. Both only relax: every schedule has a
// mirror image, so a bound on the mirror is a bound on the block. A mirror schedule is only a good
// suggestion.
#pragma once

#include <vector>

#include "bounds/bounded_problem.hpp"

namespace supersched {

inline constexpr Technique kMirror{"mirror", {Rule::kPins}};

class Mirror {
 public:
  explicit Mirror(const BoundedProblem& bounded);

  /// It has one more node than the block: its exit, which stands for the start of time.
  [[nodiscard]] const Problem& problem() const { return problem_; }
  /// The mirror's exit issues this much later than the block's.
  [[nodiscard]] Cycle lag() const { return lag_; }
  /// The mirror's schedule that corresponds to one of the block.
  [[nodiscard]] Schedule image(const Schedule& schedule) const;
  /// The cycles that a mirror schedule suggests for the block's nodes.
  [[nodiscard]] std::vector<Cycle> suggestion(const Schedule& mirrored) const;

 private:
  Cycle lag_;
  Problem problem_;
};

}  // namespace supersched
