// Totals the outcomes of a compare_job.
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "workflows/reports/census.hpp"
#include "workflows/reports/compare.hpp"
#include "workflows/reports/program_means.hpp"
#include "workflows/reports/score.hpp"
#include "workflows/reports/worst_blocks.hpp"

namespace supersched {
namespace {

class CompareTotals final : public MachineTotals {
 public:
  CompareTotals(const Comparison& comparison, const Machine& machine)
      : comparison_(comparison), machine_(machine), names_(comparison.scheduler_names()) {
    for (Index s = 0; s < count_of(names_); ++s) {
      standings_.push_back(
          {.wins = std::vector<BySize<std::int64_t>>(names_.size()),
           .worst = WorstBlocks(s == comparison.focus ? comparison.worst_count : 1)});
    }
  }

  void add(const MeasuredBlock& block) override {
    census_.add(block.facts, block.optimum);
    std::vector<std::optional<double>> costs;
    for (const Json entrant : block.details.at("schedulers").items()) {
      costs.push_back(add_entrant(block, count_of(costs), entrant));
    }
    for (Index a = 0; a < count_of(costs); ++a) {
      for (Index b = 0; b < count_of(costs); ++b) {
        if (!costs[a] || !(costs[a] < costs[b])) continue;
        standings_[a].wins[b].update(block.facts.size, [](std::int64_t& wins) { ++wins; });
      }
    }
  }

  [[nodiscard]] ReportSection section() const override {
    const Table mean = by_size("Mean % above optimal, by size", &Score::mean_percent_cell);
    const WorstBlocks& worst = standings_[comparison_.focus].worst;
    std::vector<ReportTable> tables{
        {"summary", summary()},
        census_.table(),
        {"non_optimal", by_size("Non-optimal schedules, by size", &Score::non_optimal_cell)},
        {"mean_percent", mean},
        {"max_percent", by_size("Maximum % above optimal, by size", &Score::worst_percent_cell)},
        {"wins", wins_by_size(true)},
        {"losses", wins_by_size(false)},
        {"head_to_head", head_to_head()},
        {"group_cycles", by_group("Cycles lost, by group", &Score::lost_cell)},
        {"group_percent",
         by_group("Cycles lost as % of the optimal cycles, by group", &Score::lost_percent_cell)},
        {"worst_of_each", worst_of_each()},
        {"worst_blocks", worst.table("The blocks on which " + focus_name() + " loses most")}};
    std::vector<Figure> plots{gap_plot(mean), census_.share_solved_plot()};
    if (!peaks_.empty()) tables.insert(tables.begin() + 1, {"pressure", pressure()});
    if (const ProgramMeans means(groups_, names_, comparison_.focus, comparison_.options.seed);
        means.programs() > 1) {
      tables.insert(tables.begin() + 1, {"programs", means.table()});
      plots.insert(plots.begin(), means.plot());
    }
    return {.machine = machine_.name,
            .tables = std::move(tables),
            .plots = std::move(plots),
            .schedules = worst.figures(machine_)};
  }

 private:
  /// One scheduler's peaks in one register file.
  struct Peaks {
    std::int64_t blocks = 0;
    std::int64_t sum = 0;
    std::int64_t highest = 0;
  };

  struct Standing {
    BySize<Score> score{};
    std::vector<BySize<std::int64_t>> wins{};  ///< It has an entry for each rival.
    std::int64_t invalid = 0;
    std::int64_t missing = 0;
    std::optional<double> seconds{};
    WorstBlocks worst;
  };

  /// Gives the cost of the scheduler's schedule, if it has a valid one.
  std::optional<double> add_entrant(const MeasuredBlock& block, Index s, Json entrant) {
    Standing& standing = standings_.at(s);
    if (const std::optional<Json> seconds = entrant.find("seconds")) {
      standing.seconds = standing.seconds.value_or(0) + seconds->number();
    }
    const std::optional<Json> fault = entrant.find("fault");
    if (fault) {
      comparison_.on_fault(fmt::format("{}: block \"{}\": the schedule from {} is not valid: {}",
                                       machine_.name, block.facts.name, names_[s], fault->text()));
    }
    if (!entrant.find("cost")) {
      ++(fault ? standing.invalid : standing.missing);
      return std::nullopt;
    }
    const double cost = entrant.at("cost").number();
    standing.score.update(block.facts.size, [&](Score& score) { score.add(block, cost); });
    groups_.try_emplace(block.facts.group, names_.size()).first->second[s].add(block, cost);
    if (const std::optional<Json> cycles = entrant.find("cycles")) {
      standing.worst.offer(block, names_[s], cost, *cycles);
    }
    if (const std::optional<Json> pressure = entrant.find("pressure")) {
      for (const Json peak : pressure->fields()) {
        Peaks& peaks = peaks_.try_emplace(std::string(peak.name()), names_.size()).first->second[s];
        peaks = {peaks.blocks + 1, peaks.sum + peak.integer(),
                 std::max(peaks.highest, peak.long_integer())};
      }
    }
    return cost;
  }

  [[nodiscard]] const std::string& focus_name() const { return names_[comparison_.focus]; }

  /// The table has the schedulers' names in that column.
  [[nodiscard]] Table focused(Table table, std::size_t column = 0) const {
    table.focus_on_rows(focus_name(), column);
    return table;
  }

  [[nodiscard]] Table pressure() const {
    Table table{.title = "Peak register pressure",
                .columns = {"scheduler"},
                .note = "Each file's mean is over the blocks that have a value in it."};
    for (const std::string& name : names_) table.rows.push_back({name});
    for (const auto& [file, by_scheduler] : peaks_) {
      table.columns.insert(table.columns.end(), {file + " mean", file + " max"});
      for (Index s = 0; s < count_of(names_); ++s) {
        const auto [blocks, sum, highest] = by_scheduler[s];
        const auto mean = static_cast<double>(sum) / static_cast<double>(blocks);
        table.rows[s].push_back(blocks > 0 ? Cell::number(mean, 2) : Cell::number({}, 0));
        table.rows[s].push_back(blocks > 0 ? Cell(highest) : Cell::number({}, 0));
      }
    }
    return focused(std::move(table));
  }

  /// Explains only what the table holds.
  [[nodiscard]] std::string summary_note() const {
    const auto any = [&](auto holds) { return std::ranges::any_of(standings_, holds); };
    std::string note = "Cycles lost are weighted by frequency.";
    if (any([](const Standing& it) { return it.score.all().undecided > 0; })) {
      note +=
          " Where an optimum is not proved, a..b runs from the best schedule found to the lower "
          "bound, and a schedule as good as that best is undecided.";
    }
    if (any([](const Standing& it) { return it.missing + it.invalid > 0; })) {
      note += " Missing and invalid schedules are in no other figure.";
    }
    if (std::ranges::any_of(comparison_.heuristics, [](const Heuristic& it) {
          return it.name == "annealing" || it.name == "sweany-beaty";
        })) {
      note += " Annealing stops, and so takes less time, where it meets the exact solver's bound.";
    }
    return note;
  }

  [[nodiscard]] Table summary() const {
    Table table{.title = "Each scheduler against the optimum",
                .columns = {"scheduler", "optimal", "non-optimal", "undecided", "missing",
                            "invalid", "mean %", "max %", "cycles lost", "% lost", "seconds"},
                .note = summary_note()};
    for (Index s = 0; s < count_of(names_); ++s) {
      const Standing& standing = standings_[s];
      const Score& score = standing.score.all();
      table.rows.push_back({names_[s], score.optimal, score.non_optimal, score.undecided,
                            standing.missing, standing.invalid, score.mean_percent_cell(),
                            score.worst_percent_cell(), score.lost_cell(),
                            score.lost_percent_cell(), Cell::number(standing.seconds, 3)});
    }
    return focused(std::move(table));
  }

  [[nodiscard]] Table head_to_head() const {
    Table table =
        cross_table("Blocks on which the row beats the column", "scheduler", names_, names_,
                    [&](Index a, Index b) { return standings_[a].wins[b].all(); });
    table.focus_on_column(1 + comparison_.focus);
    return focused(std::move(table));
  }

  [[nodiscard]] Table worst_of_each() const {
    WorstBlocks worst(count_of(names_));
    for (const Standing& standing : standings_) worst.offer_worst_of(standing.worst);
    return focused(worst.table("Each scheduler's worst block"), WorstBlocks::kSchedulerColumn);
  }

  [[nodiscard]] Table by_size(std::string title, Cell (Score::*cell)() const) const {
    return focused(table_by_size(std::move(title), "scheduler", names_, [&](Index s, Index range) {
      return (standings_[s].score[range].*cell)();
    }));
  }

  [[nodiscard]] Table by_group(std::string title, Cell (Score::*cell)() const) const {
    std::vector<std::string> groups;
    for (const auto& [name, scores] : groups_) groups.push_back(name);
    Table table = cross_table(std::move(title), "group", groups, names_,
                              [&](Index g, Index s) { return (groups_.at(groups[g])[s].*cell)(); });
    table.focus_on_column(1 + comparison_.focus);
    return table;
  }

  [[nodiscard]] Table wins_by_size(bool over_focus) const {
    const Index focus = comparison_.focus;
    const auto wins = [&](Index s, Index range) {
      return (over_focus ? standings_[s].wins[focus] : standings_[focus].wins[s])[range];
    };
    Table table = table_by_size(fmt::format("Blocks on which each is {} than {}, by size",
                                            over_focus ? "better" : "worse", names_[focus]),
                                "scheduler", names_, wins);
    table.rows.erase(table.rows.begin() + focus);
    return table;
  }

  const Comparison& comparison_;
  const Machine& machine_;
  std::vector<std::string> names_;
  Census census_;
  std::vector<Standing> standings_;
  std::map<std::string, std::vector<Score>> groups_;
  std::map<std::string, std::vector<Peaks>> peaks_;  // For each file, and each scheduler.
};

}  // namespace

std::unique_ptr<MachineTotals> compare_totals(const Comparison& comparison,
                                              const Machine& machine) {
  return std::make_unique<CompareTotals>(comparison, machine);
}

}  // namespace supersched
