// A set of exits whose needs can all be met in the present cycle.
#pragma once

#include <span>
#include <vector>

#include "heuristics/priorities/balance/exit_needs.hpp"

namespace supersched {

class ExitSelection {
 public:
  ExitSelection(const ListState& state, std::span<const Index> candidates);

  /// Adds the exit if its needs can be met along with those of the exits already in.
  bool admit(const ExitNeeds& needs);

  /// The candidates in the paper's TakeEach and TakeOne: those that meet a need and spoil none.
  [[nodiscard]] std::vector<Index> wanted() const;

 private:
  /// One of these candidates must take the resource's next slot.
  struct OneOf {
    Index resource;
    std::vector<Index> nodes;
  };

  struct Demands {
    std::vector<Index> each;
    std::vector<int> room;  ///< Of each resource, once all of `each` have issued.
    std::vector<OneOf> one_of;
  };

  bool add_each(Demands& demands, const ExitNeeds& needs) const;
  void add_one_of(Demands& demands, const ExitNeeds& needs, Index resource) const;
  [[nodiscard]] bool can_issue(const Demands& demands, Index node) const;

  const Problem* problem_;
  std::span<const Index> candidates_;
  Demands demands_;
};

}  // namespace supersched
