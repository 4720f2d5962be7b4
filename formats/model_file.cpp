#include "formats/model_file.hpp"

#include <cmath>
#include <filesystem>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "formats/json.hpp"
#include "formats/json_line.hpp"
#include "formats/record_reader.hpp"
#include "heuristics/catalog.hpp"
#include "heuristics/learned/features/features.hpp"

namespace supersched {
namespace {

constexpr std::string_view kModelFormat = "supersched-heuristic";
constexpr int kModelVersion = 1;
constexpr std::array<const char*, kOutcomes> kBranchNames{"less", "equal", "greater"};

/// A JSON object with a line for each field, for people to read and edit.
class IndentedObject {
 public:
  /// `json` is a whole value, which may itself be indented.
  void add(std::string_view key, const std::string& json) {
    text_ += fmt::format("{}\n  \"{}\": {}", text_.empty() ? "" : ",", key,
                         boost::algorithm::replace_all_copy(json, "\n", "\n  "));
  }
  [[nodiscard]] std::string text() const { return '{' + text_ + "\n}"; }

 private:
  std::string text_;
};

std::string tree_to_json(const DecisionTree& tree) {
  if (tree.is_leaf()) return fmt::to_string(tree.first_wins);
  const FeatureName& feature = feature_names()[tree.test.feature];
  IndentedObject node;
  node.add("feature", json_string(feature.name));
  if (feature.scope != Scope::kInstruction) {
    node.add("low", json_number(tree.test.low));
    node.add("high", json_number(tree.test.high));
  }
  for (int k = 0; k < kOutcomes; ++k) node.add(kBranchNames[k], tree_to_json(tree.branches[k]));
  return node.text();
}

DecisionTree parse_tree(Json json) {
  if (!json.is_object()) return {json.boolean()};
  const JsonObject fields(json, {"feature", "low", "high", "less", "equal", "greater"});
  DecisionTree tree{.test = {feature_named(fields.at("feature").text())}};
  if (feature_names()[tree.test.feature].scope != Scope::kInstruction) {
    tree.test.low = static_cast<float>(fields.at("low").number());
    tree.test.high = static_cast<float>(fields.at("high").number());
    if (tree.test.high < tree.test.low) fields.at("high").refuse("at least \"low\"");
  } else if (fields.find("low") || fields.find("high")) {
    throw InputError("a feature of an instruction takes no \"low\" or \"high\"");
  }
  for (const char* name : kBranchNames) tree.branches.push_back(parse_tree(fields.at(name)));
  return tree;
}

std::string polynomial_to_json(const Polynomial& polynomial) {
  IndentedObject terms;
  for (Index t = 0; t < kTermCount; ++t)
    terms.add(term_names()[t].name, json_number(polynomial.weights[t]));
  return terms.text();
}

Polynomial parse_polynomial(Json json) {
  std::array<std::string_view, kTermCount> names;
  std::ranges::transform(term_names(), names.begin(), &TermName::name);
  FieldNames valid(names);
  Polynomial polynomial;
  for (const Json field : json.fields()) {
    const std::size_t term = valid.admit(field);
    if (!std::in_range<std::int8_t>(field.integer())) field.refuse("from -128 to 127");
    polynomial.weights[term] = static_cast<std::int8_t>(field.integer());
  }
  return polynomial;
}

void add_parts(const Network& network, IndentedObject& parts) {
  const auto scaled = [](float weight) {
    return std::to_string(std::lround(weight * kWeightScale));
  };
  for_each_part(
      [&](const char* name, auto weights) { parts.add(name, json_array(weights, scaled)); },
      network);
}

std::string networks_to_json(const Networks& networks) {
  IndentedObject parts;
  parts.add("inputs", json_number(networks.glance ? kInputsVersion : 1));
  if (networks.retries != kUsualRetries) parts.add("retries", json_number(networks.retries));
  add_parts(networks.close, parts);
  if (networks.glance) {
    IndentedObject glance;
    add_parts(*networks.glance, glance);
    parts.add("glance", glance.text());
  }
  return parts.text();
}

Network parse_network(const JsonObject& fields, InputCounts inputs) {
  Network network(inputs);
  for_each_part(
      [&](const char* name, auto weights) {
        const std::vector<std::int32_t> scaled = fields.at(name).integers();
        if (scaled.size() != weights.size()) {
          throw InputError(fmt::format("\"{}\" must hold {} numbers, but holds {}", name,
                                       weights.size(), scaled.size()));
        }
        std::ranges::transform(scaled, weights.begin(),
                               [](std::int32_t w) { return static_cast<float>(w) / kWeightScale; });
      },
      network);
  return network;
}

Networks parse_networks(Json json) {
  const JsonObject fields(json, {"inputs", "own", "shared", "first_bias", "inner", "pooled",
                                 "second_bias", "output", "glance", "retries"});
  const Json inputs = fields.at("inputs");
  if (inputs.integer() == 1) {
    if (fields.find("glance") || fields.find("retries"))
      inputs.refuse(R"(2 with a "glance" or "retries")");
    return {parse_network(fields, kRelaxationInputs), std::nullopt};
  }
  if (inputs.integer() != kInputsVersion) inputs.refuse("1 or 2 in this release");
  const std::optional<Json> retries = fields.find("retries");
  if (retries && (retries->integer() < 0 || retries->integer() > kMostRetries))
    retries->refuse(fmt::format("from 0 to {}", kMostRetries));
  const JsonObject glance(fields.at("glance"), {"own", "shared", "first_bias", "inner", "pooled",
                                                "second_bias", "output"});
  return {parse_network(fields, kAllInputs), parse_network(glance, kGlanceInputs),
          retries ? static_cast<Index>(retries->integer()) : kUsualRetries};
}

}  // namespace

std::string model_to_json(const LearnedModel& model, const std::string& origin) {
  IndentedObject file;
  file.add("format", json_string(kModelFormat));
  file.add("version", json_number(kModelVersion));
  file.add("origin", json_string(origin));
  if (const auto* tree = std::get_if<SharedTree>(&model)) file.add("tree", tree_to_json(**tree));
  if (const auto* terms = std::get_if<Polynomial>(&model))
    file.add("polynomial", polynomial_to_json(*terms));
  if (const auto* networks = std::get_if<SharedNetworks>(&model))
    file.add("network", networks_to_json(**networks));
  return file.text() + '\n';
}

LearnedModel parse_model(const Record& record) {
  const JsonDocument document(record);
  const std::optional<Json> format = document.root().find("format");
  if (!format || format->text() != kModelFormat) {
    throw InputError("it is not a heuristic that train or tune wrote");
  }
  if (const auto version = document.root().find("version");
      version && version->integer() != kModelVersion) {
    version->refuse(fmt::format("{} in this release", kModelVersion));
  }
  const JsonObject fields(document.root(),
                          {"format", "version", "origin", "tree", "polynomial", "network"});
  std::vector<LearnedModel> models;
  if (const auto json = fields.find("tree")) {
    models.emplace_back(std::make_shared<const DecisionTree>(parse_tree(*json)));
  }
  if (const auto json = fields.find("polynomial")) models.emplace_back(parse_polynomial(*json));
  if (const auto json = fields.find("network"))
    models.emplace_back(std::make_shared<const Networks>(parse_networks(*json)));
  if (models.size() != 1) {
    throw InputError(R"(a heuristic has exactly one of "tree", "polynomial" and "network")");
  }
  return models.front();
}

Heuristic find_heuristic(const std::string& name_or_path) {
  const std::vector<std::string> names = builtin_heuristic_names();
  if (std::ranges::count(names, name_or_path) > 0) return builtin_heuristic(name_or_path);
  if (!std::filesystem::exists(name_or_path)) {
    throw InputError(fmt::format("no heuristic or file is called '{}'; the built-in ones are {}",
                                 name_or_path, fmt::join(names, ", ")));
  }
  LearnedModel model;
  read_only_record(name_or_path, [&](const Record& record) { model = parse_model(record); });
  return model_heuristic(name_or_path, "a learned heuristic", model);
}

}  // namespace supersched
