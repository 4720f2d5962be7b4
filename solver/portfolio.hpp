// The strategies that suit a problem, in round-robin. No one of them is good at everything, and
// none can tell beforehand that it will be: so each round is longer than the last, and whichever
// can finish the job does so within a constant factor of the time it would need alone.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "solver/strategies/strategy.hpp"

namespace supersched {

/// The Gecode model goes on beside a special search. Fixing the heaviest exit first gives every
/// node a deadline, which settles the trade-offs between exits that the cycle search finds late.
inline constexpr Technique kModelBesideSearch{"windows", {Rule::kPins, Rule::kRegisters}};

/// The special search that takes the problem, or else the Gecode model.
const Engine& choose_engine(const Problem& problem, const Settings& settings);

class Portfolio {
 public:
  Portfolio(const BoundedProblem& bounded, Incumbent& incumbent, const Settings& settings,
            int threads = 1);

  /// Until the incumbent is done or the budget is out.
  void run(Budget& budget);
  /// One round on this thread. The first has only the search that settles most blocks.
  void run_round(Slice slice);

 private:
  struct Entry {
    std::unique_ptr<Strategy> strategy;
    int share;
    bool useful = true;
  };

  template <class Kind>
  void add(const BoundedProblem& bounded, int share, const Settings& settings,
           const Engine& engine);
  std::vector<Entry*> team(int thread, int threads);
  /// False if none of these is useful any more.
  bool take_turns(std::span<Entry* const> entries, std::uint64_t ticks, Slice slice);
  void run_team(std::span<Entry* const> entries, Budget& budget);

  Incumbent* incumbent_;
  int threads_;
  std::vector<Entry> entries_;
  std::uint64_t first_ticks_;
  std::uint64_t round_ticks_ = 0;
};

}  // namespace supersched
