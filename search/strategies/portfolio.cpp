#include "search/strategies/portfolio.hpp"

#include <algorithm>
#include <future>

#include "search/strategies/ascent.hpp"
#include "search/strategies/descent.hpp"
#include "search/strategies/exit_floors.hpp"
#include "search/strategies/repair.hpp"
#include "search/strategies/window_strategy.hpp"

namespace supersched {
namespace {

constexpr std::uint64_t kFirstTicksPerNode = 400;
constexpr std::uint64_t kLongestRound = std::uint64_t{1} << 40;

std::uint64_t longer(std::uint64_t ticks) { return std::min(ticks + ticks / 2, kLongestRound); }

}  // namespace

Portfolio::Portfolio(const Refined& refined, Incumbent& incumbent, const Settings& settings,
                     int threads)
    : incumbent_(&incumbent),
      threads_(threads),
      first_ticks_(kFirstTicksPerNode * (refined.problem.size() + 20) *
                   (1 + refined.problem.exits.size() / 8)) {
  const auto add = [&](int share, std::unique_ptr<Strategy> strategy) {
    entries_.push_back({std::move(strategy), share});
  };
  const Settings half = settings.share(2);
  if (refined.problem.exits.size() == 1) {
    add(3, std::make_unique<Ascent>(refined, incumbent, half, Ascent::Direction::kForwards));
    if (settings.uses(Technique::kMirror))
      add(2, std::make_unique<Ascent>(refined, incumbent, half, Ascent::Direction::kBackwards));
  } else {
    add(3, std::make_unique<Descent>(refined, incumbent, half));
    if (settings.uses(Technique::kExitFloors))
      add(2, std::make_unique<ExitFloors>(refined, incumbent, settings.share(4)));
    if (settings.uses(Technique::kWindows))
      add(1, std::make_unique<WindowStrategy>(refined, incumbent, settings));
  }
  if (!settings.uses(Technique::kRepair)) return;
  // Threads to spare get repairs of their own.
  Settings own = settings;
  do {
    add(2, std::make_unique<Repair>(refined, incumbent, own));
    ++own.seed;
  } while (count_of(entries_) < threads);
}

bool Portfolio::take_turns(std::span<Entry* const> entries, std::uint64_t ticks, Slice slice) {
  bool any_useful = false;
  for (Entry* entry : entries) {
    const Slice turn = slice.next(ticks * entry->share);
    if (turn.over() || incumbent_->done()) return false;
    entry->useful = entry->useful && entry->strategy->run(turn);
    any_useful = any_useful || entry->useful;
  }
  return any_useful;
}

std::vector<Portfolio::Entry*> Portfolio::team(int thread, int threads) {
  // The main search has a thread to itself if there is another for the rest.
  std::vector<Entry*> entries;
  for (Index k = 0; k < count_of(entries_); ++k) {
    if (thread == (k == 0 || threads == 1 ? 0 : 1 + (k - 1) % (threads - 1)))
      entries.push_back(&entries_[k]);
  }
  return entries;
}

void Portfolio::run_round(Slice slice) {
  const bool first = round_ticks_ == 0;
  round_ticks_ = first ? first_ticks_ : longer(round_ticks_);
  take_turns(team(0, first ? 2 : 1), round_ticks_, slice);
}

void Portfolio::run_team(std::span<Entry* const> entries, Budget& budget) {
  const Slice rest(budget, &incumbent_->done_flag());
  for (std::uint64_t ticks = round_ticks_; take_turns(entries, ticks, rest);) ticks = longer(ticks);
}

void Portfolio::run(Budget& budget) {
  run_round(Slice(budget));
  std::vector<std::future<void>> helpers;
  for (int thread = 1; thread < threads_ && !incumbent_->done(); ++thread) {
    helpers.push_back(std::async(std::launch::async, [this, thread, own = budget]() mutable {
      run_team(team(thread, threads_), own);
    }));
  }
  run_team(team(0, threads_), budget);
  for (std::future<void>& helper : helpers) helper.get();
  if (!incumbent_->logs()) return;
  for (const Entry& entry : entries_) incumbent_->log(entry.strategy->summary());
}

}  // namespace supersched
