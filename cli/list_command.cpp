#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "formats/builtin_machines.hpp"
#include "formats/json_line.hpp"
#include "heuristics/catalog.hpp"
#include "workflows/output/table.hpp"

namespace supersched::cli {
namespace {

std::string machine_summary(const Machine& machine) {
  std::vector<std::string> units;
  units.reserve(machine.units.size());
  for (const Unit& unit : machine.units) {
    units.push_back(fmt::format("{} {}", unit.count, unit.name));
  }
  return fmt::format("{}-issue; units: {}{}{}", machine.issue_width, fmt::join(units, ", "),
                     machine.ignore_occupancy ? "; fully pipelined" : "",
                     machine.ignore_serializing ? "; nothing serializes" : "");
}

class ListCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.add("--json", json_, "Print a JSON line for each: kind, name and summary");
  }

  ExitStatus run() override {
    Table heuristics{.columns = {"heuristic", "what it does"}};
    for (const Heuristic& h : builtin_heuristics()) heuristics.rows.push_back({h.name, h.summary});
    Table machines{.columns = {"machine", "what it has"}};
    for (const Machine& m : builtin_machines()) {
      machines.rows.push_back({m.name, machine_summary(m)});
    }
    print(json_ ? json_lines(heuristics) + json_lines(machines)
                : to_terminal(heuristics) + '\n' + to_terminal(machines));
    return ExitStatus::kSuccess;
  }

 private:
  static std::string json_lines(const Table& table) {
    std::string lines;
    for (const std::vector<Cell>& row : table.rows) {
      JsonLine line;
      line.add("kind", table.columns[0]).add("name", row[0].text).add("summary", row[1].text);
      lines += line.finish() + '\n';
    }
    return lines;
  }

  bool json_ = false;
};

const Registration<ListCommand> kList({
    .name = "list",
    .summary = "Name the built-in heuristics and machines",
    .examples = R"(
        # With a line on each
        supersched list)",
});

}  // namespace
}  // namespace supersched::cli
