// Totals the outcomes of a study_job, as in Chase et al.'s tables 4 to 6.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include "workflows/reports/bootstrap.hpp"
#include "workflows/reports/census.hpp"
#include "workflows/reports/score.hpp"
#include "workflows/reports/study.hpp"
#include "workflows/reports/worst_blocks.hpp"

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

class StudyTotals final : public MachineTotals {
 public:
  StudyTotals(const Study& study, const Machine& machine)
      : machine_(machine),
        names_(study.scheduler_names()),
        focus_(study.focus),
        seed_(study.options.seed),
        perfect_(names_.size()),
        worst_(study.worst_count) {
    for (const Scenario& scenario : study.scenarios) {
      scenarios_.push_back(scenario.name);
      first_trial_.push_back(first_trial_.back() + scenario.trials);
    }
  }

  void add(const MeasuredBlock& block) override {
    const std::optional<Json> costs = block.details.find("costs");
    census_.add(block.facts, costs ? block.optimum : Optimum{});
    if (!costs) return;
    add_costs(block, *costs);
    if (const std::optional<Json> worst = block.details.find("worst")) {
      worst_.offer(
          block,
          fmt::format("{} ({})", worst->at("scheduler").text(), worst->at("scenario").text()),
          worst->at("cost").number(), worst->at("cycles"));
    }
  }

  [[nodiscard]] ReportSection section() const override {
    std::vector<std::string> groups;
    for (const auto& [name, group] : groups_) groups.push_back(name);
    const auto over_groups = [&](std::string title, auto statistic) {
      return by_scenario(std::move(title), [&](Index s, Index c) {
        return Cell::number(statistic(percents(groups, s, c)), 2);
      });
    };
    Table mean = over_groups("% more cycles than the gold standard: mean of the groups", mean_of);
    mean.note =
        "Gold is the best schedule for the true profile. Where schedules tie for what the exact "
        "solver is told, as many do at p=0, the one scored is the one that solve returns, with no "
        "knowledge of the true profile.";
    Table gaps =
        table_by_size("Mean % above optimal with a perfect profile, by size", "scheduler", names_,
                      [&](Index s, Index range) { return perfect_[s][range].mean_percent_cell(); });
    gaps.focus_on_rows(names_[focus_]);
    std::vector<ReportTable> tables{
        {"mean", mean},
        {"deviation", over_groups("The standard deviation, over groups and trials", deviation_of)},
        {"gold", gold_table()}};
    for (Index s = 0; s < count_of(names_); ++s) {
      const auto cell = [&](Index g, Index c) {
        return Cell::number(mean_of(percents({&groups[g], 1}, s, c)), 2);
      };
      tables.push_back({"groups:" + names_[s], cross_table("% more cycles than gold: " + names_[s],
                                                           "group", groups, scenarios_, cell)});
    }
    tables.push_back(census_.table());
    tables.push_back({"mean_percent", gaps});
    tables.push_back({"worst_blocks", worst_.table("The blocks on which a heuristic loses most")});
    LinePlot plot = plot_rows(mean, {"what the scheduler knows of the exits",
                                     "% above gold, mean of the groups", scenarios_});
    std::string caption = "Policy against loss";
    if (const std::size_t programs = percents(groups, 0, 0).size();
        programs >= kFewestProgramsForInterval) {
      const std::array intervals = interval_tables(groups, programs);
      tables.insert(tables.begin() + 1, intervals.begin(), intervals.end());
      for (const Cell& cell : std::span(intervals.front().table.rows[focus_]).subspan(1)) {
        plot.series[focus_].band.emplace_back(cell.value.value_or(0), cell.at_most.value_or(0));
      }
      caption += ", with the 95% interval of " + names_[focus_];
    }
    return {
        .machine = machine_.name,
        .tables = std::move(tables),
        .plots = {{"policy", caption, to_svg(plot)}, gap_plot(gaps), census_.share_solved_plot()},
        .schedules = worst_.figures(machine_)};
  }

 private:
  /// Its cycles are weighted by frequency.
  struct Group {
    std::int64_t blocks = 0;
    std::int64_t unproved = 0;         ///< So many blocks' gold schedules are not proved.
    std::int64_t unproved_trials = 0;  ///< The exact solver did not prove so many trials.
    Range gold{};
    std::vector<std::vector<double>> lost{};  ///< It is indexed by scheduler and then by trial.
  };

  void add_costs(const MeasuredBlock& block, Json costs) {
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

  /// Lists each group's percentage above gold in each trial of a scenario.
  [[nodiscard]] std::vector<double> percents(std::span<const std::string> groups, Index scheduler,
                                             Index scenario) const {
    std::vector<double> all;
    for (const std::string& name : groups) {
      const Group& group = groups_.at(name);
      if (group.gold.high == 0) continue;  // It never runs.
      for (Index trial = first_trial_[scenario]; trial < first_trial_[scenario + 1]; ++trial) {
        all.push_back(100 * group.lost[scheduler][trial] / group.gold.high);
      }
    }
    return all;
  }

  [[nodiscard]] Table by_scenario(std::string title,
                                  const std::function<Cell(Index, Index)>& cell) const {
    Table table = cross_table(std::move(title), "scheduler", names_, scenarios_, cell);
    table.focus_on_rows(names_[focus_]);
    return table;
  }

  /// Lists each group's percentage above gold in a scenario, as the mean of its trials.
  [[nodiscard]] std::vector<double> group_means(std::span<const std::string> groups,
                                                Index scheduler, Index scenario) const {
    std::vector<double> means;
    for (const std::string& group : groups) {
      if (const auto mean = mean_of(percents({&group, 1}, scheduler, scenario)))
        means.push_back(*mean);
    }
    return means;
  }

  /// Gives the intervals of the means, and those of each scheduler's difference from the focus.
  [[nodiscard]] std::array<ReportTable, 2> interval_tables(std::span<const std::string> groups,
                                                           std::size_t programs) const {
    std::vector<std::vector<double>> samples;  // Each cell has its own and then its difference.
    for (Index s = 0; s < count_of(names_); ++s) {
      for (Index c = 0; c < count_of(scenarios_); ++c) {
        std::vector<double> means = samples.emplace_back(group_means(groups, s, c));
        std::ranges::transform(means, group_means(groups, focus_, c), means.begin(), std::minus{});
        samples.push_back(std::move(means));
      }
    }
    const std::vector<Estimate> estimates = estimate_means(samples, seed_);
    const auto table = [&](std::string title, Index which) {
      return by_scenario(std::move(title), [&](Index s, Index c) {
        return estimates[2 * (s * count_of(scenarios_) + c) + which].interval_cell(2);
      });
    };
    Table own = table("The interval of each mean of the groups", 0);
    own.note = describe_intervals(programs, seed_);
    Table difference =
        table("The interval of each mean's difference from that of " + names_[focus_], 1);
    difference.rows.erase(difference.rows.begin() + focus_);
    return {{{"interval", std::move(own)}, {"difference", std::move(difference)}}};
  }

  [[nodiscard]] Table gold_table() const {
    Table table{
        .title = "The gold standard",
        .columns = {"group", "blocks", "not proved", "cycles", "% open", "trials not proved"},
        .note =
            "Where gold is not proved, the best schedule found stands in. The true optimum is then "
            "up to \"% open\" lower, and each percentage above gold higher by about as much. A "
            "trial is not proved when the exact solver reaches its limit on it."};
    for (const auto& [name, group] : groups_) {
      table.rows.push_back({name, group.blocks, group.unproved, group.gold.amount(),
                            Cell::number(100 * (1 - group.gold.low / group.gold.high), 3),
                            group.unproved_trials});
    }
    return table;
  }

  const Machine& machine_;
  std::vector<std::string> names_;
  Index focus_;
  std::uint64_t seed_;
  std::vector<std::string> scenarios_;
  std::vector<Index> first_trial_{0};  // It is by scenario, and ends with the number of trials.
  Census census_;
  std::vector<BySize<Score>> perfect_;  // Each scheduler has this score with a perfect profile.
  std::map<std::string, Group> groups_;
  WorstBlocks worst_;
};

}  // namespace

std::unique_ptr<MachineTotals> study_totals(const Study& study, const Machine& machine) {
  return std::make_unique<StudyTotals>(study, machine);
}

}  // namespace supersched
