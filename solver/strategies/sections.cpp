#include "solver/strategies/sections.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace supersched {

Sections::Sections(const BoundedProblem& bounded, Incumbent& incumbent, const Settings& settings,
                   const Engine& engine, Index spacing)
    : Strategy(bounded, incumbent, settings, engine),
      spacing_(spacing),
      switched_off_(settings.switched_off.begin(), settings.switched_off.end()) {
  switched_off_.emplace_back(kSections.name);
}

std::string Sections::summary() const {
  return fmt::format("{}: {} left after merging", kSections.name, sections_.size());
}

void Sections::cut(Budget& budget) {
  budget.charge(problem_.graph.edge_count() * words_for(problem_.size()));
  std::vector<Index> ends = waists_.emplace(bounded_, spacing_).nodes();
  if (ends.empty()) return;
  ends.push_back(problem_.last_exit());
  Index first = kNoNode;
  for (const Index last : ends) {
    sections_.push_back({first, last, waists_->section(first, last, {})});
    first = last;
  }
  justifier_.emplace(problem_, settings_.seed);
}

Schedule Sections::part_of(const Schedule& whole, const Section& section) {
  const Cycle shift = section.first == kNoNode ? 0 : whole[section.first] - 1;
  Schedule part;
  for (const Index i : section.part.nodes) part.push_back(whole[i] - shift);
  return part;
}

/// The cost of the first waist's cycle, which the section before has paid.
Cost Sections::lead_in(const Section& section) {
  const Problem& part = section.part.problem;
  return section.first == kNoNode ? 0 : part.cost(Schedule(part.size(), 1));
}

void Sections::splice(const Section& section, Schedule wishes, Budget& budget) {
  const Schedule better = section.solver->incumbent.solution().schedule;
  const Cycle start = section.first == kNoNode ? 1 : wishes[section.first];
  const Cycle middle = (start + wishes[section.last]) / 2;
  const Cycle gain = wishes[section.last] - (start - 1 + better.back());
  // The nodes that bypass a waist keep their distance to the nearer one, and yield within a cycle.
  for (Cycle& wish : wishes) wish = 2 * (wish > middle ? wish - gain : wish) + 1;
  for (Index k = 0; k < count_of(better); ++k)
    wishes[section.part.nodes[k]] = 2 * (start - 1 + better[k]);
  incumbent_.offer(justifier_->justified(wishes, budget), engine_.technique.name);
}

void Sections::merge(Place place) {
  const auto bypassing = [&](Index waist) {
    return waist == kNoNode || waist == problem_.last_exit() ? -1 : waists_->bypassing(waist);
  };
  if (bypassing(place->first) > bypassing(place->last)) --place;
  const Place next = std::next(place);
  for (const Section* old : {&*place, &*next}) {
    const std::vector<Exit>& exits = old->part.problem.exits;
    if (old->first != kNoNode && exits.size() == 1)
      distances_.push_back({old->first, old->last, cycles_to_pay(old->bound, exits[0].weight)});
  }
  *next = {place->first, next->last, waists_->section(place->first, next->last, distances_),
           place->bound + next->bound, place->ticks + next->ticks};
  sections_.erase(place);
}

void Sections::work_on(Place place, const Schedule& best, Slice slice) {
  Budget& budget = slice.budget();
  Section& section = *place;
  const Problem& part = section.part.problem;
  const std::uint64_t start = budget.ticks();
  Schedule present = part_of(best, section);
  const Cost cost = part.cost(present);
  Cost offered = cost;
  if (section.solver) {
    offered = std::min(cost, section.solver->incumbent.best_cost());
    section.solver->incumbent.offer(std::move(present), kSections.name);
    section.solver->run_round(slice);
  } else {
    Settings settings = settings_.share(sections_.size());
    settings.switched_off = switched_off_;
    section.solver = std::make_unique<NestedSolver>(
        part, Solution{std::move(present), cost, section.bound + lead_in(section)}, settings,
        budget);
  }
  const Incumbent& own = section.solver->incumbent;
  section.bound = own.lower_bound() - lead_in(section);
  if (own.best_cost() < offered || (own.done() && own.best_cost() < cost))
    splice(section, best, budget);
  section.ticks += budget.ticks() - start + part.size();

  Cost bound = 0;
  for (const Section& each : sections_) bound += each.bound;
  incumbent_.prove(bound, engine_.technique.name);
  if (own.done() && part.cost(part_of(incumbent_.solution().schedule, section)) > own.best_cost())
    merge(place);
}

bool Sections::run(Slice slice) {
  if (!waists_) cut(slice.budget());
  while (sections_.size() > 1 && !slice.over() && !incumbent_.done()) {
    const Schedule best = incumbent_.solution().schedule;
    // Of the sections that the best schedule leaves above their bounds, the least tried goes next.
    const auto effort = [&](const Section& section) {
      const Cost share = section.part.problem.cost(part_of(best, section)) - lead_in(section);
      return share > section.bound ? section.ticks : kNoWorkLimit;
    };
    slice.budget().charge(problem_.size());
    work_on(std::ranges::min_element(sections_, {}, effort), best, slice);
  }
  return sections_.size() > 1;
}

}  // namespace supersched
