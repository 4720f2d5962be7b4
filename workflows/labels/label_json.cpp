#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "formats/json.hpp"
#include "formats/result_file.hpp"
#include "workflows/labels/label_output.hpp"

namespace supersched {
namespace {

std::string regret_to_json(Regret regret) {
  if (!regret) return "null";
  return std::isinf(*regret) ? R"("infeasible")" : fmt::to_string(*regret);
}

Regret parse_regret(Json json) {
  if (json.is_null()) return std::nullopt;
  return json.is_text() ? std::numeric_limits<double>::infinity() : json.number();
}

std::string step_to_json(const Step& step, bool with_regret) {
  JsonLine line;
  line.add("cycle", step.cycle).add("optimal", step.optimal).add("non_optimal", step.non_optimal);
  line.add("unknown", step.unknown).add("wait", name_of(step.wait));
  step.chosen ? line.add("chosen", *step.chosen) : line.add_json("chosen", "null");
  if (with_regret) {
    line.add_json("regret", json_array(step.regrets, regret_to_json));
    line.add_json("wait_regret", regret_to_json(step.wait_regret));
  }
  return line.finish();
}

Step parse_step(Json json) {
  const JsonObject fields(json, {"cycle", "optimal", "non_optimal", "unknown", "wait", "chosen",
                                 "regret", "wait_regret"});
  Step step{fields.at("cycle").integer(), fields.at("optimal").integers(),
            fields.at("non_optimal").integers(), fields.at("unknown").integers()};
  for (const Label label : {Label::kOptimal, Label::kNonOptimal}) {
    if (fields.at("wait").text() == name_of(label)) step.wait = label;
  }
  if (const auto chosen = fields.find("chosen")) step.chosen = chosen->integer();
  if (const auto regrets = fields.find("regret")) {
    for (const Json regret : regrets->items()) step.regrets.push_back(parse_regret(regret));
  }
  if (const auto regret = fields.find("wait_regret")) step.wait_regret = parse_regret(*regret);
  return step;
}

}  // namespace

std::string labels_to_json(std::string_view name, std::string_view machine, const Labels& labels,
                           bool with_regret) {
  const auto write = [&](const Step& step) { return step_to_json(step, with_regret); };
  return result_to_json(name, machine,
                        {.status = labels.status, .cost = labels.cost, .seconds = labels.seconds})
      .add_json("steps", json_array(labels.steps, write))
      .finish();
}

Labels parse_labels(std::string_view line) {
  const Result result = parse_result({.text = line}).result;
  Labels labels{result.status, result.cost, result.seconds};
  const JsonDocument document(line);
  if (const auto steps = document.root().find("steps")) {
    for (const Json step : steps->items()) labels.steps.push_back(parse_step(step));
  }
  return labels;
}

}  // namespace supersched
