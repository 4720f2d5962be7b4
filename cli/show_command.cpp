#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "cli/batch_arguments.hpp"
#include "cli/output_files.hpp"
#include "cli/terminal.hpp"
#include "formats/block_file.hpp"
#include "formats/machine_file.hpp"
#include "formats/model_file.hpp"
#include "formats/record_reader.hpp"
#include "models/input_error.hpp"
#include "solver/schedule_block.hpp"
#include "solver/solve_block.hpp"
#include "workflows/output/drawings.hpp"

namespace supersched::cli {
namespace {

/// The blocks that fit what the user asked for. Two are enough to refuse.
class Matches {
 public:
  std::vector<std::uint64_t> indices;

  void add(const Record& record, std::uint64_t index) {
    if (indices.empty()) std::tie(record_, text_) = std::pair(record, record.text);
    if (indices.size() < 2) indices.push_back(index);
  }

  /// It lasts as long as this object and the record's reader.
  [[nodiscard]] Record first() const {
    Record record = record_;
    record.text = text_;
    return record;
  }

 private:
  Record record_;
  std::string text_;
};

class ShowCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.add("FILE", arguments_.files, "The files that hold the block").required();
    arguments_.declare_block_options(options);
    options.add("--index I", index_, "Take only the block at this position in the input, from 0");
    options.add("-m,--machine M", machine_name_,
                "Schedule it for this machine, built in or a file");
    options.add("--heuristic H...", heuristic_names_, "Draw these schedules beside the optimal one")
        .several();
    options.add("--dot FILE", dot_, "Write the graph there; the default is -, standard output")
        .writes(OutputKind::kGraph);
    options.add("--svg FILE", svg_, "Write the schedule there; - is standard output")
        .writes(OutputKind::kChart);
    arguments_.declare_limits(options);
  }

  ExitStatus run() override {
    if (!svg_.empty() && machine_name_.empty()) throw InputError("--svg needs a --machine");
    if (svg_.empty() && !heuristic_names_.empty()) throw InputError("--heuristic needs --svg");
    const Machine machine = machine_name_.empty() ? Machine{} : load_machine(machine_name_);
    const Block block = find_block(machine);
    std::vector<TitledSchedule> schedules;
    if (!machine_name_.empty()) schedules = schedule(block, machine);
    if (!dot_.empty() || svg_.empty()) {
      write_file(dot_.empty() ? "-" : dot_,
                 to_dot(block, schedules.empty() ? Schedule{} : schedules.back().cycles));
    }
    if (!svg_.empty()) write_file(svg_, schedule_chart(block, machine, schedules));
    return ExitStatus::kSuccess;
  }

 private:
  /// Faults in the other blocks do not matter. Throws InputError unless exactly one block fits. A
  /// block that has the very name comes before those that match it as a pattern.
  [[nodiscard]] Block find_block(const Machine& machine) const {
    const BlockFilter& filter = arguments_.filter;
    Matches exact;
    Matches others;
    std::uint64_t at = 0;
    RecordReader reader(arguments_.files);
    for (; auto record = reader.next(); ++at) {
      if (index_ && at != *index_) continue;
      record->latency_attribute = arguments_.latency_attribute;
      const std::string name = record_name(*record);
      if (!filter.admits(*record).value_or(filter.admits_name(name))) continue;
      const bool is_exact = filter.names.empty() || std::ranges::count(filter.names, name) > 0;
      (is_exact ? exact : others).add(*record, at);
      if (exact.indices.size() > 1) break;
    }
    const Matches& found = exact.indices.empty() ? others : exact;
    if (found.indices.empty()) {
      throw InputError(fmt::format(
          "of the {} blocks read, none is the one{}{}{}", at,
          filter.names.empty() ? "" : fmt::format(" called {:?}", fmt::join(filter.names, " or ")),
          filter.min_frequency ? " that runs often enough" : "",
          index_ ? fmt::format(" at index {}", *index_) : ""));
    }
    if (found.indices.size() > 1) {
      throw InputError(filter.is_set() ? fmt::format("blocks {} and {} both fit: give --index",
                                                     found.indices[0], found.indices[1])
                                       : "there are several blocks: give --name or --index");
    }
    return parse_block_or_describe(found.first(), machine);
  }

  /// The exact solver's schedule comes last.
  [[nodiscard]] std::vector<TitledSchedule> schedule(const Block& block,
                                                     const Machine& machine) const {
    std::vector<TitledSchedule> schedules;
    const auto add = [&](std::string_view by, Result result) {
      if (!result.cost) {
        throw InputError(fmt::format("{} found no schedule that keeps the block's rules", by));
      }
      schedules.push_back(titled_schedule(by, *result.cost, std::move(result.cycles)));
    };
    for (const std::string& name : heuristic_names_) {
      add(name, schedule_block(block, machine, find_heuristic(name)));
    }
    const Result exact = solve_block(block, machine, {.limits = arguments_.limits()});
    add(exact.status == Status::kOptimal ? "optimal" : (exact.cost ? "best found" : "the solver"),
        exact);
    return schedules;
  }

  BatchArguments arguments_;
  std::optional<std::uint64_t> index_;
  std::string machine_name_;
  std::vector<std::string> heuristic_names_;
  std::string dot_;
  std::string svg_;
};

const Registration<ShowCommand> kShow({
    .name = "show",
    .summary = "Draw one block's graph (DOT) and its schedule (SVG)",
    .examples = R"(
        # The graph, through Graphviz
        supersched show blocks.jsonl --name loop | dot -Tpdf > loop.pdf
        # DHASY's schedule beside the optimal one
        supersched show blocks.jsonl --name loop -m realistic-4 --heuristic dhasy --svg loop.svg)",
});

}  // namespace
}  // namespace supersched::cli
