#include "workflows/reports/study_report.hpp"

#include <cmath>
#include <numeric>

#include <fmt/format.h>

namespace supersched {
namespace {

std::optional<double> mean_of(std::span<const double> values) {
  if (values.empty()) return std::nullopt;
  return std::accumulate(values.begin(), values.end(), 0.0) / count_of(values);
}

std::optional<double> deviation_of(std::span<const double> values) {
  if (values.size() < 2) return std::nullopt;
  const double mean = mean_of(values).value_or(0);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / (count_of(values) - 1));
}

}  // namespace

StudyTotals::StudyTotals(std::vector<std::string> schedulers, std::vector<Scenario> scenarios,
                         Index worst_count)
    : names_(std::move(schedulers)),
      scenarios_(std::move(scenarios)),
      first_trial_{0},
      perfect_(names_.size()),
      worst_(worst_count) {
  for (const Scenario& scenario : scenarios_) {
    first_trial_.push_back(first_trial_.back() + scenario.trials);
  }
}

void StudyTotals::add(const MeasuredBlock& block) {
  const std::optional<Json> costs = block.details.find("costs");
  census_.add(block.facts, costs ? block.optimum : Optimum{});
  if (!costs) return;
  add_costs(block, *costs);
  if (const std::optional<Json> worst = block.details.find("worst")) {
    worst_.offer(
        block, fmt::format("{} ({})", worst->at("scheduler").text(), worst->at("scenario").text()),
        worst->at("cost").number(), worst->at("cycles"));
  }
}

void StudyTotals::add_costs(const MeasuredBlock& block, Json costs) {
  const Optimum& gold = block.optimum;
  Group& group = groups_[block.facts.group];
  group.lost.resize(names_.size(), std::vector<double>(first_trial_.back()));
  ++group.blocks;
  group.unproved += gold.proved() ? 0 : 1;
  group.unproved_trials += block.details.at("unproved").integer();
  group.gold += block.facts.frequency * Range{gold.lower_bound, gold.cost};
  std::size_t s = 0;
  for (const Json row : costs.items()) {
    std::size_t trial = 0;
    for (const Json cost : row.items()) {
      group.lost.at(s).at(trial++) += block.facts.frequency * (cost.number() - gold.cost);
    }
    const double perfect = trial == 0 ? gold.cost : (*row.items().begin()).number();
    perfect_.at(s++).update(block.facts.size, [&](Score& score) { score.add(block, perfect); });
  }
}

void StudyTotals::collect(std::vector<double>& percents, const Group& group, Index scheduler,
                          Index scenario) const {
  if (group.gold.high == 0) return;  // It never runs.
  for (Index trial = first_trial_[scenario]; trial < first_trial_[scenario + 1]; ++trial) {
    percents.push_back(100 * group.lost[scheduler][trial] / group.gold.high);
  }
}

ReportSection StudyTotals::section(const Machine& machine) const {
  Table mean = over_groups("% more cycles than the gold standard: mean of the groups", mean_of);
  mean.note =
      "Gold is the best schedule for the true profile. Where schedules tie for what the exact "
      "solver is told, as many do at p=0, the one scored is the one that solve returns, with no "
      "knowledge of the true profile.";
  const Table gaps = gap_by_size();
  const LinePlot axes{"what the scheduler knows of the exits",
                      "% above gold, mean of the groups",
                      {mean.columns.begin() + 1, mean.columns.end()}};
  ReportSection section{
      .machine = machine.name,
      .tables = {{"mean", mean},
                 {"deviation",
                  over_groups("Its standard deviation, over groups and trials", deviation_of)},
                 {"gold", gold_table()}},
      .plots = {{"Policy against loss", plot_rows(mean, axes)},
                gap_plot(gaps),
                census_.share_solved_plot()},
      .schedules = worst_.figures(machine)};
  for (Index s = 0; s < count_of(names_); ++s) {
    section.tables.push_back({"groups:" + names_[s], by_group(s)});
  }
  section.tables.push_back(census_.table());
  section.tables.push_back({"mean_percent", gaps});
  section.tables.push_back(
      {"worst_blocks", worst_.table("The blocks on which a heuristic loses most")});
  return section;
}

Table StudyTotals::table_by_scenario(std::string title, std::string first_column) const {
  Table table{.title = std::move(title), .columns = {std::move(first_column)}};
  for (const Scenario& scenario : scenarios_) table.columns.push_back(scenario.name);
  return table;
}

Table StudyTotals::over_groups(std::string title, Statistic statistic) const {
  Table table = table_by_scenario(std::move(title), "scheduler");
  for (Index s = 0; s < count_of(names_); ++s) {
    std::vector<Cell>& row = table.rows.emplace_back(1, names_[s]);
    for (Index scenario = 0; scenario < count_of(scenarios_); ++scenario) {
      std::vector<double> percents;
      for (const auto& [name, group] : groups_) collect(percents, group, s, scenario);
      row.push_back(Cell::number(statistic(percents), 2));
    }
  }
  return table;
}

Table StudyTotals::by_group(Index scheduler) const {
  Table table = table_by_scenario("% more cycles than gold: " + names_[scheduler], "group");
  for (const auto& [name, group] : groups_) {
    std::vector<Cell>& row = table.rows.emplace_back(1, name);
    for (Index scenario = 0; scenario < count_of(scenarios_); ++scenario) {
      std::vector<double> percents;
      collect(percents, group, scheduler, scenario);
      row.push_back(Cell::number(mean_of(percents), 2));
    }
  }
  return table;
}

Table StudyTotals::gold_table() const {
  Table table{
      .title = "The gold standard",
      .columns = {"group", "blocks", "not proved", "cycles", "% open", "trials not proved"},
      .note =
          "Where gold is not proved, the best schedule found stands in. The true optimum is then "
          "up to \"% open\" lower, and each percentage above gold higher by about as much. A trial "
          "is not proved when the exact solver reaches its limit on it."};
  for (const auto& [name, group] : groups_) {
    table.rows.push_back({name, group.blocks, group.unproved, group.gold.cell(0),
                          Cell::number(100 * (1 - group.gold.low / group.gold.high), 3),
                          group.unproved_trials});
  }
  return table;
}

Table StudyTotals::gap_by_size() const {
  Table table = table_by_size("Mean % above optimal with a perfect profile, by size", "scheduler");
  for (Index s = 0; s < count_of(names_); ++s) {
    table.rows.push_back(
        row_by_size(names_[s], perfect_[s], std::mem_fn(&Score::mean_percent_cell)));
  }
  return table;
}

}  // namespace supersched
