#include "supersched/cp/strategies/portfolio.hpp"

#include <algorithm>
#include <future>

#include "supersched/cp/cycles/applicability.hpp"
#include "supersched/cp/knob.hpp"
#include "supersched/cp/strategies/ascent.hpp"
#include "supersched/cp/strategies/descent.hpp"
#include "supersched/cp/strategies/exit_floors.hpp"
#include "supersched/cp/strategies/repair.hpp"
#include "supersched/cp/strategies/window_strategy.hpp"

namespace supersched {
namespace {

constexpr std::uint64_t kFirstTicksPerNode = 400;
constexpr std::uint64_t kLongestRound = std::uint64_t{1} << 40;

std::uint64_t longer(std::uint64_t ticks) { return std::min(ticks + ticks / 2, kLongestRound); }

}  // namespace

Portfolio::Portfolio(const Refined& refined, Incumbent& incumbent, const Settings& settings,
                     int threads)
    : incumbent_(&incumbent), threads_(threads) {
  const auto add = [&]<class Kind>(std::in_place_type_t<Kind>, int share, const Settings& own,
                                   auto... more) {
    entries_.push_back({std::make_unique<Kind>(refined, incumbent, own, more...), share});
  };
  static const int f = knob("SF", 3), b = knob("SB", 2), r = knob("SR", 2), e = knob("SE", 2);
  const Settings half = settings.share(2);
  const bool one_exit = refined.problem.exits.size() == 1;
  if (one_exit) {
    add(std::in_place_type<Ascent>, f, half, Ascent::Direction::kForwards);
  } else {
    add(std::in_place_type<Descent>, f, half);
  }
  if (settings.uses(Technique::kRepair)) add(std::in_place_type<Repair>, r, settings);
  if (one_exit && settings.uses(Technique::kMirror)) {
    add(std::in_place_type<Ascent>, b, half, Ascent::Direction::kBackwards);
  } else if (!one_exit && settings.uses(Technique::kExitFloors)) {
    add(std::in_place_type<ExitFloors>, e, half);
  }
  static const int w = knob("SW", 1);
  if (settings.uses(Technique::kWindows) && (!one_exit || knob("W1", 0)))
    add(std::in_place_type<WindowStrategy>, w, settings);
  for (Settings other = settings;
       count_of(entries_) < threads && settings.uses(Technique::kRepair);) {
    ++other.seed;
    add(std::in_place_type<Repair>, r, other);
  }
  first_ticks_ =
      kFirstTicksPerNode * (refined.problem.size() + 20) * (1 + refined.problem.exits.size() / 8);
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
