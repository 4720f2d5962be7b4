// Finds an option for each instruction, once the cycles are known.
//
// A schedule is its cycles alone, so pins, labels and the searches never have to name an option.
// In general finding them is NP-hard, but only the holds that are still running tie one instruction
// to the next. So a depth-first search in order of time remembers the holds with which it failed.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "models/budget.hpp"
#include "models/problem.hpp"

namespace supersched {

struct Issue {
  Cycle cycle;
  Index node;

  friend auto operator<=>(const Issue&, const Issue&) = default;
};

/// The instructions that hold a unit and have a cycle, in order of time.
std::vector<Issue> issues_of(const Problem& problem, std::span<const Cycle> cycles);

class OptionSearch {
 public:
  /// The problem's machine has options.
  explicit OptionSearch(const Problem& problem) : problem_(&problem) {}

  /// Whether the issues, which are in order of time, can all have an option beside those that were
  /// kept. It is false too if the budget runs out. It does not count issue slots.
  bool find(std::span<const Issue> issues, Budget& budget);

  /// After a success: the number of the `k`th issue's option.
  [[nodiscard]] Index option_of(Index k) const { return levels_[k].number; }
  /// After a success: those options stay for later calls, whose issues are no earlier.
  void keep() { kept_ = levels_[size_].holds; }

  /// After a failure: the issues from `first` to `last` have no options even by themselves.
  struct Conflict {
    Index first;
    Index last;
  };
  [[nodiscard]] Conflict conflict() const { return conflict_; }

 private:
  /// So many of a unit are held in every cycle before `until`.
  struct Hold {
    Index unit;
    Cycle until;
    int count;

    friend auto operator<=>(const Hold&, const Hold&) = default;
  };
  using Holds = boost::container::small_vector<Hold, 8>;  // They are sorted.

  struct Level {
    Holds holds;     // Those that this level's issue meets.
    Index next = 0;  // The option to try next.
    Index number = 0;
    std::vector<Holds> failed{};  // They are sorted.
  };

  bool take_next_option(std::span<const Issue> issues, Index k);

  const Problem* problem_;
  Holds kept_;
  std::vector<Level> levels_;
  Index size_ = 0;
  Conflict conflict_{};
};

/// The number of each instruction's option, if the cycles leave every one an option and the steps
/// suffice. The problem's machine has options.
std::optional<std::vector<Index>> choose_options(const Problem& problem,
                                                 std::span<const Cycle> cycles,
                                                 std::uint64_t most_steps = 10'000'000);

}  // namespace supersched
