// The strategies for a superblock, taking turns. No one of them is good at everything, and none
// can tell beforehand that it will be: so each round is longer than the last, and whichever can
// finish the job does so within a constant factor of the time it would need alone.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "search/strategies/strategy.hpp"

namespace supersched {

class Portfolio {
 public:
  /// The incumbent has a schedule, and any pins are past.
  Portfolio(const Refined& refined, Incumbent& incumbent, const Settings& settings,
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
