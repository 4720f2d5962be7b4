#include <algorithm>

#include <fmt/format.h>

#include "workflows/labels/label_output.hpp"

namespace supersched {
namespace {

std::string regret_note(Regret regret) { return regret ? fmt::format("(+{:g})", *regret) : ""; }

std::string mistakes_text(const Step& step) {
  std::vector<std::string> items;
  for (std::size_t k = 0; k < step.non_optimal.size(); ++k) {
    items.push_back(fmt::to_string(step.non_optimal[k]));
    if (!step.regrets.empty()) items.back() += regret_note(step.regrets[k]);
  }
  return fmt::to_string(fmt::join(items, " "));
}

}  // namespace

void LabelTally::add(const Labels& labels) {
  ++blocks;
  complete += static_cast<int>(labels.complete());
  unsolved += static_cast<int>(labels.status != Status::kOptimal);
  seconds += labels.seconds;
  for (const Step& step : labels.steps) {
    ++steps;
    optimal += count_of(step.optimal);
    non_optimal += count_of(step.non_optimal);
    unknown += count_of(step.unknown);
    mistakes += step.chosen ? std::ranges::count(step.non_optimal, *step.chosen)
                            : static_cast<int>(step.wait == Label::kNonOptimal);
  }
}

Table LabelTally::table(const std::string& machine) const {
  return {.title = "Labels on " + machine,
          .columns = {"", "count"},
          .rows = {{"blocks", blocks},
                   {"  with every label decided", complete},
                   {"  with no proved optimum", unsolved},
                   {"steps", steps},
                   {"  that took a non-optimal choice", mistakes},
                   {"optimal instructions", optimal},
                   {"non-optimal instructions", non_optimal},
                   {"unknown instructions", unknown},
                   {"seconds", Cell::number(seconds, 3)}},
          .note = "--json, --rows and --pairs give the labels themselves."};
}

Table walk_table(const std::string& name, const Labels& labels) {
  Table table{.title = fmt::format("{}: {}", name, name_of(labels.status)),
              .columns = {"cycle", "optimal", "non-optimal", "unknown", "wait", "chosen"}};
  if (labels.cost) table.title += fmt::format(", cost {:g}", *labels.cost);
  for (const Step& step : labels.steps) {
    std::string wait(name_of(step.wait));
    if (step.wait == Label::kNonOptimal) wait += regret_note(step.wait_regret);
    table.rows.push_back({step.cycle, fmt::to_string(fmt::join(step.optimal, " ")),
                          mistakes_text(step), fmt::to_string(fmt::join(step.unknown, " ")), wait,
                          step.chosen ? fmt::to_string(*step.chosen) : "wait"});
  }
  return table;
}

}  // namespace supersched
