#include "formats/model_file.hpp"

#include <cmath>
#include <filesystem>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "formats/json.hpp"
#include "formats/record_reader.hpp"
#include "heuristics/catalog.hpp"
#include "heuristics/learned/features/features.hpp"

namespace supersched {
namespace {

using JsonTree = nlohmann::ordered_json;

constexpr std::string_view kModelFormat = "supersched-heuristic";
constexpr int kModelVersion = 1;
constexpr std::array<const char*, kOutcomes> kBranchNames{"less", "equal", "greater"};

JsonTree tree_to_json(const DecisionTree& tree) {
  if (tree.is_leaf()) return tree.first_wins;
  const FeatureName& feature = feature_names()[tree.test.feature];
  JsonTree node{{"feature", feature.name}};
  if (feature.scope != Scope::kInstruction) {
    node["low"] = tree.test.low;
    node["high"] = tree.test.high;
  }
  for (int k = 0; k < kOutcomes; ++k) node[kBranchNames[k]] = tree_to_json(tree.branches[k]);
  return node;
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

JsonTree polynomial_to_json(const Polynomial& polynomial) {
  JsonTree terms;
  for (Index t = 0; t < kTermCount; ++t)
    terms[std::string(term_names()[t].name)] = polynomial.weights[t];
  return terms;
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

/// Each part on one line, which nlohmann's indenting would not allow.
std::string network_to_text(const Network& network) {
  std::string text = fmt::format("{{\n    \"inputs\": {}", kInputsVersion);
  for_each_part(
      [&](const char* name, const auto& weights) {
        std::vector<long> scaled;
        for (const float weight : weights) scaled.push_back(std::lround(weight * kWeightScale));
        text += fmt::format(",\n    \"{}\": [{}]", name, fmt::join(scaled, ","));
      },
      network);
  return text + "\n  }";
}

SharedNetwork parse_network(Json json) {
  const JsonObject fields(
      json, {"inputs", "own", "shared", "first_bias", "inner", "pooled", "second_bias", "output"});
  if (fields.at("inputs").integer() != kInputsVersion) {
    fields.at("inputs").refuse(fmt::format("{} in this release", kInputsVersion));
  }
  auto network = std::make_shared<Network>();
  for_each_part(
      [&](const char* name, auto& weights) {
        const std::vector<std::int32_t> scaled = fields.at(name).integers();
        if (scaled.size() != weights.size()) {
          throw InputError(fmt::format("\"{}\" must hold {} numbers, but holds {}", name,
                                       weights.size(), scaled.size()));
        }
        std::ranges::transform(scaled, weights.begin(),
                               [](std::int32_t w) { return static_cast<float>(w) / kWeightScale; });
      },
      *network);
  return network;
}

}  // namespace

std::string model_to_json(const LearnedModel& model, const std::string& origin) {
  JsonTree file{{"format", kModelFormat}, {"version", kModelVersion}, {"origin", origin}};
  if (const auto* tree = std::get_if<SharedTree>(&model)) file["tree"] = tree_to_json(**tree);
  if (const auto* polynomial = std::get_if<Polynomial>(&model))
    file["polynomial"] = polynomial_to_json(*polynomial);
  std::string text = file.dump(2, ' ', false, JsonTree::error_handler_t::replace);
  if (const auto* network = std::get_if<SharedNetwork>(&model)) {
    text.insert(text.rfind('\n'), ",\n  \"network\": " + network_to_text(**network));
  }
  return text + '\n';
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
  if (const auto json = fields.find("network")) models.emplace_back(parse_network(*json));
  if (models.size() != 1) {
    throw InputError(R"(a heuristic has exactly one of "tree", "polynomial" and "network")");
  }
  return models.front();
}

Heuristic load_heuristic(const std::string& path) {
  LearnedModel model;
  read_only_record(path, [&](const Record& record) { model = parse_model(record); });
  return {path, "a learned heuristic",
          [model](const Problem& problem) { return model_chooser(model, problem); }};
}

Heuristic find_heuristic(const std::string& name_or_path) {
  const std::vector<std::string> names = builtin_heuristic_names();
  if (std::ranges::count(names, name_or_path) > 0) return builtin_heuristic(name_or_path);
  if (std::filesystem::exists(name_or_path)) return load_heuristic(name_or_path);
  throw InputError(fmt::format("no heuristic or file is called '{}'; the built-in ones are {}",
                               name_or_path, fmt::join(names, ", ")));
}

}  // namespace supersched
