#include "solver/stages.hpp"

#include "bounds/greatest_delays.hpp"
#include "bounds/register_edges.hpp"
#include "bounds/urgency.hpp"
#include "cp/model_search.hpp"
#include "heuristics/dhasy_priority.hpp"
#include "heuristics/justifier.hpp"
#include "heuristics/list_scheduler.hpp"
#include "heuristics/placer.hpp"
#include "heuristics/priorities/treegion.hpp"
#include "heuristics/secure_pins.hpp"
#include "solver/portfolio.hpp"
#include "solver/strategies/close_gap.hpp"

namespace supersched {
namespace {

constexpr Technique kSourceOrder{"source-order",
                                 kSideConstraints.with({Rule::kTree, Rule::kPipeline})};
constexpr Technique kTreegionHeuristic{"treegion", kListScheduling.supports, {Rule::kTree}};

/// In a tree the list scheduler is cautious, so its getting stuck there proves nothing.
constexpr Technique kBrokenPins{
    "pins", kSideConstraints.with({Rule::kPins, Rule::kPinsAhead, Rule::kPipeline})};

/// Placing takes quadratic time on a wide block, and seldom settles a large one.
constexpr Index kMostNodesToPlace = 200;

/// Up to this size the Gecode model is usually done before Langevin-Cerny's tails would be.
constexpr Index kMostNodesToSearchAtOnce = 100;

/// The Gecode model's first turn. Nearly every block is over before any preparation would be.
constexpr std::uint64_t kFirstTurnTicksPerNode = 7000;
constexpr Index kNodesOfTheLongestTurn = 300;

void offer(std::optional<Schedule> schedule, std::string_view source, Incumbent& incumbent) {
  if (schedule) incumbent.offer(std::move(*schedule), source);
}

/// A Rim-Jain bound for each exit and, unless that settles it, a DHASY list schedule.
void settle_by_list(BoundedProblem& bounded, Incumbent& incumbent, const Settings& settings,
                    Budget& budget) {
  const auto& [problem, heads, tails, guide] = bounded;
  bounded.raise_exits(incumbent.unshared().schedule, budget);
  incumbent.prove(bounded.lower_bound(), "rim-jain");
  if (incumbent.done() || !settings.uses(kListScheduling, problem)) return;
  offer(dhasy_schedule(problem, heads, tails, budget), "dhasy", incumbent);
}

/// A list schedule of a wide block starts everything at once. Source order finishes one thing after
/// another, and so gives a unit that waits for others its work sooner.
void settle_by_justifying(const Problem& problem, Incumbent& incumbent, const Settings& settings,
                          Budget& budget) {
  if (!settings.uses(kJustification, problem)) return;
  Justifier justifier(problem, settings.seed);
  for (const Schedule& wishes : {incumbent.solution().schedule, places_in(problem.graph.order())}) {
    if (!wishes.empty() && !incumbent.done())
      incumbent.offer(justifier.justified(wishes, budget), kJustification.name);
  }
}

}  // namespace

void refute_broken_pins(const Problem& problem, Incumbent& incumbent) {
  if (kBrokenPins.applies_to(problem) && ListState(problem).stuck()) {
    incumbent.prove(kInfiniteCost, kBrokenPins.name);
  }
}

void settle_quickly(BoundedProblem& bounded, Incumbent& incumbent, const Settings& settings,
                    Budget& budget) {
  const Problem& problem = bounded.problem;
  if (settings.uses(kSourceOrder, problem) &&
      (problem.size() <= kMostNodesToPlace ||
       problem.rules.has_any({Rule::kPipeline, Rule::kRegisters}))) {
    // Compilers hand over code in a good order already: this alone settles a third of all blocks.
    offer(Placer(problem, Deadline(&budget)).place_in_source_order(), kSourceOrder.name, incumbent);
    incumbent.prove(bounded.lower_bound(), "critical path");
    if (incumbent.done()) return;
  }
  bounded.tails = Tails(problem, Deadline(&budget));
  if (problem.has(Rule::kGreatestDelays) && !raise_by_greatest_delays(problem, bounded.heads))
    return incumbent.prove(kInfiniteCost, "greatest delays");
  settle_by_list(bounded, incumbent, settings, budget);
  if (!incumbent.unshared().schedule.empty()) return;
  refute_broken_pins(problem, incumbent);
  if (incumbent.done() || budget.exhausted()) return;
  // Source order starts fewer things at once, and so keeps side constraints more often.
  const auto in_source_order = [&](const Problem& listed) {
    return list_schedule_by(
        listed, [](Index i) { return -i; }, Deadline(&budget));
  };
  if (problem.has_side_constraints()) offer(in_source_order(problem), kSourceOrder.name, incumbent);
  // The list scheduler broke a pin. Search does better from any schedule than from none.
  if (const std::optional<Problem> secured = secure_pins(problem, Deadline(&budget))) {
    offer(in_source_order(*secured), kSecuringPins.name, incumbent);
  }
}

void settle_by_registers(BoundedProblem& bounded, Incumbent& incumbent, const Settings& settings,
                         Budget& budget) {
  if (!settings.uses(kRegisterEdges, bounded.problem)) return;
  const EdgesFound found = add_register_edges(bounded.problem, budget);
  if (found == EdgesFound::kNoSchedule) incumbent.prove(kInfiniteCost, kRegisterEdges.name);
  if (found != EdgesFound::kSome) return;
  bounded.problem.graph.raise_forwards(bounded.heads);
  settle_quickly(bounded, incumbent, settings, budget);
}

void settle_by_heads(BoundedProblem& bounded, Incumbent& incumbent, const Settings& settings,
                     Budget& budget) {
  bounded.raise_heads(settings, budget);
  incumbent.prove(bounded.lower_bound(), "langevin-cerny");
  if (!incumbent.done() && !budget.exhausted() &&
      settings.uses(kTreegionHeuristic, bounded.problem)) {
    offer(run_chooser(bounded.problem, treegion_chooser_by(bounded.problem, bounded.tails),
                      Deadline(&budget)),
          kTreegionHeuristic.name, incumbent);
  }
}

void settle_by_tails(BoundedProblem& bounded, Incumbent& incumbent, const Settings& settings,
                     Budget& budget) {
  bounded.raise_tails(settings, budget);
  if (!budget.exhausted()) settle_by_list(bounded, incumbent, settings, budget);
}

void run_later_stages(BoundedProblem& bounded, Incumbent& incumbent, const Settings& settings,
                      int threads, Budget& budget) {
  const auto goes_on = [&] { return !incumbent.done() && !budget.exhausted(); };
  const bool is_small = bounded.problem.size() <= kMostNodesToSearchAtOnce;
  if (goes_on()) settle_by_registers(bounded, incumbent, settings, budget);
  if (goes_on() && !is_small) settle_by_justifying(bounded.problem, incumbent, settings, budget);
  if (goes_on()) settle_by_heads(bounded, incumbent, settings, budget);
  if (goes_on() && !is_small) settle_by_tails(bounded, incumbent, settings, budget);
  if (goes_on()) {
    const Slice turn = Slice(budget).first(
        kFirstTurnTicksPerNode * std::min(bounded.problem.size(), kNodesOfTheLongestTurn));
    close_gap(*kGecode.make(bounded, settings, budget), kGecode, incumbent, Aim::kAnyBetter, turn);
  }
  if (goes_on() && is_small) settle_by_tails(bounded, incumbent, settings, budget);
  if (goes_on()) Portfolio(bounded, incumbent, settings, threads).run(budget);
}

}  // namespace supersched
