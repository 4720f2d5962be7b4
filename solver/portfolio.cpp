#include "solver/portfolio.hpp"

#include <algorithm>
#include <future>

#include "bounds/mirror.hpp"
#include "cp/model_search.hpp"
#include "search/cycles/cycle_search.hpp"
#include "search/orders/pipeline_search.hpp"
#include "search/registers/register_search.hpp"
#include "solver/strategies/exact_search.hpp"
#include "solver/strategies/relaxation.hpp"
#include "solver/strategies/reordering.hpp"
#include "solver/strategies/repair.hpp"
#include "solver/strategies/sections.hpp"
#include "solver/strategies/single_exits.hpp"

namespace supersched {
namespace {

/// The first round is about long enough to schedule the block a few times.
std::uint64_t first_round_ticks(const Problem& problem) {
  constexpr std::uint64_t kTicksPerNode = 400;
  constexpr Index kSetUpInNodes = 20;
  constexpr std::size_t kExitsThatDoubleTheWork = 8;
  return kTicksPerNode * (problem.size() + kSetUpInNodes) *
         (1 + problem.exits.size() / kExitsThatDoubleTheWork);
}

constexpr std::uint64_t kLongestRound = std::uint64_t{1} << 40;

bool takes(const Engine& engine, const Problem& problem, const Settings& settings) {
  return settings.uses(engine.technique, problem) && engine.fits(problem);
}

std::uint64_t longer(std::uint64_t ticks) { return std::min(ticks + ticks / 2, kLongestRound); }

}  // namespace

const Engine& choose_engine(const Problem& problem, const Settings& settings) {
  for (const Engine* engine : {&kCycleSearch, &kOrderSearch, &kRegisterSearch}) {
    if (takes(*engine, problem, settings)) return *engine;
  }
  return kGecode;
}

template <class Kind>
void Portfolio::add(const BoundedProblem& bounded, int share, const Settings& settings,
                    const Engine& engine) {
  entries_.push_back({std::make_unique<Kind>(bounded, *incumbent_, settings, engine), share});
}

Portfolio::Portfolio(const BoundedProblem& bounded, Incumbent& incumbent, const Settings& settings,
                     int threads)
    : incumbent_(&incumbent), threads_(threads), first_ticks_(first_round_ticks(bounded.problem)) {
  const Problem& problem = bounded.problem;
  const Engine& engine = choose_engine(problem, settings);
  const bool one_exit = problem.exits.size() == 1;
  const auto uses = [&](const Technique& technique) { return settings.uses(technique, problem); };

  // Each strategy has its share of a round, and its part of the memory.
  add<ExactSearch>(bounded, 3, settings.share(2), engine);
  if (uses(kSections) && Sections::fits(problem))
    add<Sections>(bounded, 12, settings.share(2), engine);
  if (problem.has_side_constraints() && uses(kRelaxation))
    add<Relaxation>(bounded, 2, settings.share(4), engine);
  if (problem.has_side_constraints() && uses(kReordering))
    add<Reordering>(bounded, 2, settings, engine);
  if (&engine == &kRegisterSearch && uses(kModelBesideSearch))
    add<ExactSearch>(bounded, 3, settings, kGecode);
  if (uses(kGuidedSearch) && GuidedSearch::fits(problem))
    add<GuidedSearch>(bounded, 2, settings.share(4), engine);
  if (one_exit && uses(kMirror)) add<MirrorSearch>(bounded, 2, settings.share(2), engine);
  if (!one_exit && uses(kSingleExits)) add<SingleExits>(bounded, 2, settings.share(4), engine);
  if (!one_exit && uses(kModelBesideSearch) && &engine == &kCycleSearch)
    add<ExactSearch>(bounded, 3, settings, kGecode);
  if (takes(kBeamSearch, problem, settings))
    add<Improvement>(bounded, 3, settings.share(2), kBeamSearch);
  // Threads to spare get repairs of their own.
  for (Settings own = settings;
       uses(kRepair) && (own.seed == settings.seed || count_of(entries_) < threads); ++own.seed) {
    add<Repair>(bounded, 2, own, engine);
  }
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
