#include "workflows/reports/program_means.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "workflows/output/ranking_plot.hpp"

namespace supersched {
namespace {

/// More marks than this in a row would be a smear.
constexpr std::size_t kMostProgramsDrawn = 40;

}  // namespace

ProgramMeans::ProgramMeans(const std::map<std::string, std::vector<Score>>& groups,
                           std::vector<std::string> schedulers, Index focus, std::uint64_t seed)
    : schedulers_(std::move(schedulers)),
      focus_(focus),
      seed_(seed),
      samples_(schedulers_.size() * kMeasures) {
  for (const auto& [name, scores] : groups) {
    if (std::ranges::none_of(scores, [](const Score& score) { return score.used > 0; })) continue;
    programs_.push_back(name);
    // A scheduler with no schedule in a program gets NaN there, and so no mean.
    for (Index s = 0; s < count_of(scores); ++s) {
      const double lost = scores[s].lost_percent().low;
      samples_[place(s, kNonOptimal)].push_back(scores[s].non_optimal_percent());
      samples_[place(s, kLost)].push_back(lost);
      samples_[place(s, kLostBeyondFocus)].push_back(lost - scores[focus].lost_percent().low);
    }
  }
  estimates_ = estimate_means(samples_, seed);
}

Table ProgramMeans::table() const {
  Table table{
      .title = fmt::format("Means over the {} groups, each counted once", programs()),
      .columns = {"scheduler", "% non-optimal", "non-optimal interval", "% lost", "lost interval",
                  "difference", "difference interval"},
      .note = fmt::format("These count from the best schedule found. The difference is a group's % "
                          "lost, less that of {}. {}",
                          schedulers_[focus_], describe_intervals(programs(), seed_))};
  for (Index s = 0; s < count_of(schedulers_); ++s) {
    std::vector<Cell>& row = table.rows.emplace_back(1, schedulers_[s]);
    for (const Measure measure : {kNonOptimal, kLost, kLostBeyondFocus}) {
      const Estimate& estimate = estimates_[place(s, measure)];
      const int decimals = measure == kNonOptimal ? 1 : 2;
      row.push_back(Cell::number(estimate.mean, decimals));
      row.push_back(estimate.interval_cell(decimals));
    }
  }
  table.focus_on_rows(schedulers_[focus_]);
  return table;
}

Figure ProgramMeans::plot() const {
  const bool draws_each = programs() <= kMostProgramsDrawn;
  RankingPlot plot{
      .label = "% more cycles than the best schedules",
      .key = fmt::format("Dot: mean of {} groups.{}{}", programs(),
                         programs() < kFewestProgramsForInterval ? "" : " Bar: its 95% interval.",
                         draws_each ? " Rings: each group." : ""),
      .sample_names = programs_};
  for (Index s = 0; s < count_of(schedulers_); ++s) {
    const auto& [mean, interval] = estimates_[place(s, kLost)];
    if (!mean) continue;
    plot.entries.push_back({schedulers_[s],
                            draws_each ? samples_[place(s, kLost)] : std::vector<double>{}, *mean,
                            interval, s == focus_});
  }
  return {"programs", "Cycles lost, as a mean over the groups", to_svg(std::move(plot))};
}

}  // namespace supersched
