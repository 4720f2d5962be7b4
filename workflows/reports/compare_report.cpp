#include "workflows/reports/compare_report.hpp"

#include <fmt/format.h>

namespace supersched {

CompareTotals::CompareTotals(std::vector<std::string> schedulers, Index focus, Index worst_count)
    : names_(std::move(schedulers)), focus_(focus) {
  for (Index s = 0; s < count_of(names_); ++s) {
    standings_.push_back({.wins = std::vector<BySize<std::int64_t>>(names_.size()),
                          .worst = WorstBlocks(s == focus ? worst_count : 1)});
  }
}

void CompareTotals::add(const MeasuredBlock& block,
                        const std::function<void(std::string_view)>& on_fault) {
  census_.add(block.facts, block.optimum);
  std::vector<std::optional<double>> costs;
  for (const Json entrant : block.details.at("schedulers").items()) {
    if (const std::optional<Json> fault = entrant.find("fault")) {
      on_fault(fmt::format("block \"{}\": the schedule from {} is not valid: {}", block.facts.name,
                           names_.at(costs.size()), fault->text()));
    }
    costs.push_back(add_entrant(block, count_of(costs), entrant));
  }
  for (Index a = 0; a < count_of(costs); ++a) {
    for (Index b = 0; b < count_of(costs); ++b) {
      if (!costs[a] || !(costs[a] < costs[b])) continue;
      standings_[a].wins[b].update(block.facts.size, [](std::int64_t& wins) { ++wins; });
    }
  }
}

std::optional<double> CompareTotals::add_entrant(const MeasuredBlock& block, Index s,
                                                 Json entrant) {
  Standing& standing = standings_.at(s);
  if (const std::optional<Json> seconds = entrant.find("seconds")) {
    standing.seconds = standing.seconds.value_or(0) + seconds->number();
  }
  if (!entrant.find("cost")) {
    ++(entrant.find("fault") ? standing.invalid : standing.missing);
    return std::nullopt;
  }
  const double cost = entrant.at("cost").number();
  standing.score.update(block.facts.size, [&](Score& score) { score.add(block, cost); });
  groups_.try_emplace(block.facts.group, names_.size()).first->second[s].add(block, cost);
  if (const std::optional<Json> cycles = entrant.find("cycles")) {
    standing.worst.offer(block, names_[s], cost, *cycles);
  }
  return cost;
}

ReportSection CompareTotals::section(const Machine& machine) const {
  const Table mean = scores_by_size("Mean % above optimal, by size", &Score::mean_percent_cell);
  const WorstBlocks& worst = standings_[focus_].worst;
  return {
      .machine = machine.name,
      .tables =
          {
              {"summary", summary()},
              census_.table(),
              {"non_optimal",
               scores_by_size("Non-optimal schedules, by size", &Score::non_optimal_cell)},
              {"mean_percent", mean},
              {"max_percent",
               scores_by_size("Maximum % above optimal, by size", &Score::worst_percent_cell)},
              {"wins", wins_by_size(true)},
              {"losses", wins_by_size(false)},
              {"head_to_head", head_to_head()},
              {"group_cycles", scores_by_group("Cycles lost, by group", &Score::lost_cell)},
              {"group_percent", scores_by_group("Cycles lost as % of the optimal cycles, by group",
                                                &Score::lost_percent_cell)},
              {"worst_of_each", worst_of_each()},
              {"worst_blocks",
               worst.table("The blocks on which " + names_[focus_] + " loses most")},
          },
      .plots = {gap_plot(mean), census_.share_solved_plot()},
      .schedules = worst.figures(machine),
  };
}

Table CompareTotals::summary() const {
  Table table{
      .title = "Each scheduler against the optimum",
      .columns = {"scheduler", "optimal", "non-optimal", "undecided", "missing", "invalid",
                  "mean %", "max %", "cycles lost", "% lost", "seconds"},
      .note =
          "Cycles lost are weighted by frequency. Where an optimum is not proved, a..b runs "
          "from the best schedule found to the lower bound, and a schedule as good as that "
          "best is undecided. Missing and invalid schedules are in no other figure."};
  for (Index s = 0; s < count_of(names_); ++s) {
    const Standing& standing = standings_[s];
    const Score& score = standing.score.all();
    table.rows.push_back({names_[s], score.optimal, score.non_optimal, score.undecided,
                          standing.missing, standing.invalid, score.mean_percent_cell(),
                          score.worst_percent_cell(), score.lost_cell(), score.lost_percent_cell(),
                          Cell::number(standing.seconds, 3)});
  }
  return table;
}

Table CompareTotals::scores_by_size(std::string title, Cell (Score::*cell)() const) const {
  Table table = table_by_size(std::move(title), "scheduler");
  for (Index s = 0; s < count_of(names_); ++s) {
    table.rows.push_back(row_by_size(names_[s], standings_[s].score, std::mem_fn(cell)));
  }
  return table;
}

Table CompareTotals::wins_by_size(bool over_focus) const {
  Table table = table_by_size(fmt::format("Blocks on which each is {} than {}, by size",
                                          over_focus ? "better" : "worse", names_[focus_]),
                              "scheduler");
  for (Index s = 0; s < count_of(names_); ++s) {
    if (s == focus_) continue;
    const auto& wins = over_focus ? standings_[s].wins[focus_] : standings_[focus_].wins[s];
    table.rows.push_back(row_by_size(names_[s], wins, std::identity{}));
  }
  return table;
}

Table CompareTotals::table_by_scheduler(std::string title, std::string first_column) const {
  Table table{.title = std::move(title), .columns = names_};
  table.columns.insert(table.columns.begin(), std::move(first_column));
  return table;
}

Table CompareTotals::head_to_head() const {
  Table table = table_by_scheduler("Blocks on which the row beats the column", "scheduler");
  for (Index s = 0; s < count_of(names_); ++s) {
    std::vector<Cell>& row = table.rows.emplace_back(1, names_[s]);
    for (const BySize<std::int64_t>& wins : standings_[s].wins) row.emplace_back(wins.all());
  }
  return table;
}

Table CompareTotals::scores_by_group(std::string title, Cell (Score::*cell)() const) const {
  Table table = table_by_scheduler(std::move(title), "group");
  for (const auto& [group, scores] : groups_) {
    std::vector<Cell>& row = table.rows.emplace_back(1, group);
    for (const Score& score : scores) row.push_back((score.*cell)());
  }
  return table;
}

Table CompareTotals::worst_of_each() const {
  WorstBlocks all(count_of(names_));
  for (const Standing& standing : standings_) all.offer_worst_of(standing.worst);
  return all.table("Each scheduler's worst block");
}

}  // namespace supersched
