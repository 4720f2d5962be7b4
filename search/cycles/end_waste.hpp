// How much of a busy resource must stand idle at the end of a block with one exit.
//
// A forward search finds the idle slots at the start at once, and a mirror search those at the end,
// but a proof may need their sum. So this asks of the mirror only: can its first cycles leave no
// more than so many slots idle? The last cycles of any schedule, of the block or of a reason's
// subproblem, are first cycles of the mirror, so each refusal caps the work that they can hold.
//
// The question goes to the usual search. One extra node, released after those cycles, brings so
// much work that only the sum of all work on the resource can pass the limit, and it does exactly
// when too many slots have stood idle. Every reason then names that node, whose release keeps a
// nogood from being shifted past the cycles in question.
#pragma once

#include <memory>
#include <vector>

#include "search/cycles/depth_first.hpp"

namespace supersched::cycles {

inline constexpr Technique kEndWaste{"end-waste", {Rule::kPins}};

class EndWasteFinder {
 public:
  /// What it finds goes to `ranked`, which was made from `bounded`.
  EndWasteFinder(const BoundedProblem& bounded, RankedProblem& ranked, const Settings& settings,
                 Budget& budget);
  EndWasteFinder(const EndWasteFinder&) = delete;
  EndWasteFinder& operator=(const EndWasteFinder&) = delete;
  ~EndWasteFinder();

  /// Each call goes on from the last. True if it found more waste.
  bool run(Slice slice);

 private:
  class Question;
  struct Progress {
    Index resource;
    int work;      // All that the block has for the resource.
    Cycle cycles;  // The question is about this many of the mirror's first cycles.
    int idle;      // They are proved to leave this many slots idle.
    std::unique_ptr<Question> question{};
  };

  bool advance(Progress& progress, Slice slice);
  [[nodiscard]] bool is_finished(const Progress& progress) const;

  RankedProblem* ranked_;
  Settings settings_;
  Cycle lag_ = 0;
  std::optional<BoundedProblem> mirror_;
  std::vector<Progress> resources_;
};

}  // namespace supersched::cycles
