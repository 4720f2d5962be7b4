#include "formats/result_file.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "formats/json.hpp"
#include "formats/machine_file.hpp"
#include "formats/record_reader.hpp"
#include "formats/spool.hpp"

namespace supersched {
namespace {

Status status_from(Json field) {
  for (const Status status :
       {Status::kOptimal, Status::kFeasible, Status::kInfeasible, Status::kUnknown}) {
    if (field.text() == name_of(status)) return status;
  }
  field.refuse("optimal, feasible, infeasible, unknown or error");
}

std::string step_to_json(const TradeoffStep& step) {
  JsonLine line;
  line.add("registers", step.registers).add("cost", step.cost);
  if (step.lower_bound < step.cost) line.add("lower_bound", step.lower_bound);
  return line.finish();
}

Tradeoff tradeoff_from(Json root) {
  Tradeoff tradeoff{.proved = root.flag("tradeoff_proved")};
  for (const Json step : root.at("tradeoff").items()) {
    const Json cost = step.at("cost");
    tradeoff.steps.push_back({step.at("registers").integer(), cost.number(),
                              step.find("lower_bound").value_or(cost).number()});
  }
  return tradeoff;
}

/// A line's place in the spool, and what it is looked up by.
struct ResultEntry {
  std::size_t name_hash;  // kNameless if it has none.
  std::int64_t index;     // Stated, or else its position among its machine's lines.
  Extent text;
};

constexpr std::size_t kNameless = 0;

std::size_t hash_of_name(std::string_view name) { return std::hash<std::string_view>()(name) | 1U; }

}  // namespace

JsonLine result_to_json(std::string_view name, std::string_view machine, const Result& result) {
  JsonLine line;
  line.add("name", name).add("machine", machine).add("status", name_of(result.status));
  if (result.cost) line.add("cost", *result.cost);
  if (result.lower_bound) line.add("lower_bound", *result.lower_bound);
  if (!result.proved_by.empty()) line.add("proved_by", result.proved_by);
  line.add("seconds", result.seconds);
  if (!result.cycles.empty()) line.add("cycles", result.cycles).add("order", result.order);
  if (!result.options.empty()) line.add("options", result.options);
  if (!result.pressure.empty()) line.add_json("pressure", registers_to_json(result.pressure));
  if (result.tradeoff) {
    line.add_json("tradeoff", json_array(result.tradeoff->steps, step_to_json));
    line.add("tradeoff_proved", result.tradeoff->proved);
  }
  if (!result.proof.empty()) line.add_json("proof", result.proof);
  if (!result.no_proof.empty()) line.add("no_proof", result.no_proof);
  return line;
}

ResultLine parse_result(const Record& record) {
  const JsonDocument document(record);
  const Json root = document.root();
  ResultLine line;
  Result& result = line.result;
  if (const auto index = root.find("index")) line.index = index->long_integer();
  if (const auto name = root.find("name")) line.name = name->text();
  if (const auto machine = root.find("machine")) line.machine = machine->text();
  if (const auto cost = root.find("cost")) result.cost = cost->number();
  if (const auto bound = root.find("lower_bound")) result.lower_bound = bound->number();
  if (const auto by = root.find("proved_by")) result.proved_by = by->text();
  if (const auto seconds = root.find("seconds")) result.seconds = seconds->number();
  if (const auto cycles = root.find("cycles")) result.cycles = cycles->integers();
  if (const auto order = root.find("order")) result.order = order->integers();
  // Another tool may mean something else by these two names.
  if (const auto options = root.find("options"); options && options->is_array())
    result.options = options->integers();
  if (const auto pressure = root.find("pressure"); pressure && pressure->is_object())
    result.pressure = registers_from_json(*pressure);
  if (root.find("tradeoff_proved")) result.tradeoff = tradeoff_from(root);
  if (const auto proof = root.find("proof")) result.proof = proof->minified();
  if (const auto why = root.find("no_proof"); why && why->is_text()) result.no_proof = why->text();
  const std::optional<Json> status = root.find("status");
  if (!status) {
    result.status = result.cycles.empty() ? Status::kUnknown : Status::kFeasible;
  } else if (status->text() == "error") {
    const std::optional<Json> message = root.find("message");
    line.error = message ? message->text() : "error";
  } else {
    result.status = status_from(*status);
  }
  return line;
}

struct ResultFile::Lines {
  Spool texts;
  std::vector<ResultEntry> entries;  // By name and index, then in the file's order.

  [[nodiscard]] std::span<const ResultEntry> named(std::size_t hash) const {
    return std::ranges::equal_range(entries, hash, {}, &ResultEntry::name_hash);
  }
  [[nodiscard]] ResultLine line(const ResultEntry& entry) const {
    return parse_result({.text = texts.read(entry.text)});
  }
};

ResultFile::ResultFile(const std::string& path, std::string_view machine)
    : lines_(std::make_unique<Lines>()) {
  std::map<std::string, std::vector<ResultEntry>, std::less<>> by_machine;
  for_each_record({&path, 1}, [&](const Record& record) {
    const ResultLine line = parse_result(record);
    std::vector<ResultEntry>& entries = by_machine[line.machine];
    entries.push_back({line.name ? hash_of_name(*line.name) : kNameless,
                       line.index.value_or(std::ssize(entries)),
                       lines_->texts.append(record.text)});
  });
  std::vector<ResultEntry>& entries = lines_->entries = std::move(by_machine[""]);
  by_machine.erase("");
  const auto chosen = by_machine.size() == 1 ? by_machine.begin() : by_machine.find(machine);
  if (chosen != by_machine.end()) {
    std::swap(entries, chosen->second);
    entries.insert(entries.end(), chosen->second.begin(), chosen->second.end());
  } else if (!by_machine.empty()) {
    throw InputError(fmt::format("{}: it has results for several machines, but none for {}", path,
                                 quoted_excerpt(machine)));
  }
  std::ranges::sort(entries, {}, [](const ResultEntry& entry) {
    return std::tuple(entry.name_hash, entry.index, entry.text.offset);
  });
}

ResultFile::ResultFile(ResultFile&&) noexcept = default;
ResultFile::~ResultFile() = default;

std::optional<ResultLine> ResultFile::find(std::int64_t index, std::string_view name) const {
  const std::span<const ResultEntry> named = lines_->named(hash_of_name(name));
  const std::span<const ResultEntry> candidates = named.empty() ? lines_->named(kNameless) : named;
  // Of lines with one index the last counts, as in the file of a batch that was killed.
  const auto here = std::ranges::equal_range(candidates, index, {}, &ResultEntry::index);
  if (!here.empty()) return lines_->line(here.back());
  if (named.empty()) return {};
  if (named.front().index == named.back().index) return lines_->line(named.back());
  throw InputError(
      fmt::format("{} results have this name, and none has its index, {}", named.size(), index));
}

std::size_t ResultFile::size() const { return lines_->entries.size(); }

}  // namespace supersched
