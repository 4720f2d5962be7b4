// Where the model uses code of ours in place of Gecode's own. Switching one off with `--without`
// brings Gecode's back, and docs/performance.md has what each is worth.
#pragma once

#include "models/technique.hpp"

namespace supersched::cp {

/// One propagator for all edges, in place of a `linear` constraint for each.
inline constexpr Technique kLatencySweep{
    "latency-sweep",
    kSideConstraints.with({Rule::kPins, Rule::kPinsAhead, Rule::kTree, Rule::kPipeline})};

/// Hall intervals on a resource, in place of `cumulative`.
inline constexpr Technique kHallIntervals{
    "hall-intervals", kSideConstraints.with({Rule::kPins, Rule::kPinsAhead, Rule::kPipeline})};

/// Timetabling on the cycles alone, in place of a `cumulative` over each file's live ranges.
inline constexpr Technique kRegisterTimetable{"register-timetable", kLatencySweep.supports};

/// A search for options once cycles are decided, in place of a `cumulative` with optional tasks.
inline constexpr Technique kOptionSearch{"option-search", kLatencySweep.supports};

/// Nogoods from conflict analysis, in place of those that Gecode takes from a restart.
inline constexpr Technique kClauseLearning{"clause-learning",
                                           kSideConstraints.with({Rule::kPins, Rule::kPinsAhead})};

/// The brancher of brancher.hpp, in place of Gecode's choice by conflict history.
inline constexpr Technique kConflictOrdering{
    "conflict-ordering",
    kSideConstraints.with({Rule::kPins, Rule::kPinsAhead, Rule::kTree, Rule::kPipeline})};

}  // namespace supersched::cp
