// For a long block: solves each of its sections alone (bounds/waists.hpp).
//
// A search of the whole block spends on one section the slack that it needs for a later one. Alone,
// a section is small and has no slack, and its schedule is spliced into the block's. If the splice
// loses what the section gained, the nodes that bypass one of its waists matter, so it is merged
// with its neighbour there.
#pragma once

#include <list>
#include <memory>
#include <optional>

#include "bounds/waists.hpp"
#include "heuristics/justifier.hpp"
#include "solver/nested_solver.hpp"
#include "solver/strategies/strategy.hpp"

namespace supersched {

inline constexpr Technique kSections{"sections", {}};

class Sections : public Strategy {
 public:
  static constexpr Index kUsualSpacing = 32;

  /// A short block is solved as quickly whole. Finding waists takes quadratic memory.
  static bool fits(const Problem& problem) {
    constexpr Index kFewestNodes = 150;
    constexpr Index kMostNodes = 8192;
    return kFewestNodes <= problem.size() && problem.size() <= kMostNodes;
  }

  /// Sections start with at least about `spacing` nodes.
  Sections(const BoundedProblem& bounded, Incumbent& incumbent, const Settings& settings,
           const Engine& engine, Index spacing = kUsualSpacing);

  bool run(Slice slice) override;
  [[nodiscard]] std::string summary() const override;

 private:
  struct Section {
    Index first;
    Index last;
    Subproblem part;
    Cost bound = 0;  // Of its share of the block's cost.
    std::uint64_t ticks = 0;
    std::unique_ptr<NestedSolver> solver{};
  };
  using Place = std::list<Section>::iterator;

  void cut(Budget& budget);
  /// The section's cycles in a schedule of the block, with its first waist in cycle 1.
  [[nodiscard]] static Schedule part_of(const Schedule& whole, const Section& section);
  [[nodiscard]] static Cost lead_in(const Section& section);
  void work_on(Place place, const Schedule& best, Slice slice);
  void splice(const Section& section, Schedule wishes, Budget& budget);
  void merge(Place place);

  Index spacing_;
  std::vector<std::string> switched_off_;  // A section is not cut again.
  std::optional<Waists> waists_;
  std::optional<Justifier> justifier_;
  std::list<Section> sections_;
  std::vector<Edge> distances_;  // What sections with one exit had proved when they were merged.
};

}  // namespace supersched
