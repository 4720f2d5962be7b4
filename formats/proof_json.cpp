#include "formats/proof_json.hpp"

#include <algorithm>
#include <array>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "formats/json.hpp"

namespace supersched {
namespace {

/// Any such number is below kInfiniteCost.
constexpr std::size_t kMostDigitsOfBound = 36;

template <class Pair>
std::string pairs_to_json(const std::vector<Pair>& pairs) {
  return json_array(pairs, [](const Pair& pair) {
    const auto [first, second] = pair;
    return fmt::format(FMT_COMPILE("[{},{}]"), first, second);
  });
}

/// `openings` has the text that begins an interval of each resource.
std::string lemma_to_json(const Proof::Lemma& lemma, std::span<const std::string> openings) {
  const auto step_to_json = [&](const Proof::Step& step) {
    const auto* const interval = std::get_if<Proof::Interval>(&step);
    if (interval == nullptr) return std::to_string(std::get<Index>(step));
    return fmt::format(FMT_COMPILE("{}{},{}]"), openings[interval->resource], interval->first,
                       interval->last);
  };
  JsonLine line;
  if (const auto edge = lemma.edge)
    line.add("edge", std::array{edge->from, edge->to, edge->latency});
  if (!lemma.from.empty()) line.add_json("from", pairs_to_json(lemma.from));
  if (!lemma.by.empty()) line.add_json("by", pairs_to_json(lemma.by));
  if (!lemma.swap.empty()) line.add_json("swap", pairs_to_json(lemma.swap));
  if (!lemma.steps.empty()) line.add_json("steps", json_array(lemma.steps, step_to_json));
  return line.finish();
}

/// It is text, since many readers of JSON round numbers of over 53 bits.
Cost bound_from(Json field) {
  const std::string_view digits = field.is_text() ? field.text() : "";
  if (digits.empty() || digits.size() > kMostDigitsOfBound ||
      digits.find_first_not_of("0123456789") != std::string_view::npos) {
    field.refuse(fmt::format("a string of up to {} digits", kMostDigitsOfBound));
  }
  Cost bound = 0;
  for (const char digit : digits) bound = 10 * bound + (digit - '0');
  return bound;
}

template <std::size_t kCount>
std::array<std::int32_t, kCount> tuple_from(Json field, std::string_view form) {
  if (!field.is_array() || field.items().size() != kCount) field.refuse(form);
  std::array<std::int32_t, kCount> numbers{};
  for (std::size_t k = 0; const Json item : field.items()) numbers[k++] = item.integer();
  return numbers;
}

template <class Pair>
void read_pairs(Json list, std::vector<Pair>& pairs) {
  pairs.reserve(list.items().size());
  for (const Json item : list.items()) {
    const auto [first, second] = tuple_from<2>(item, "a list of pairs of numbers");
    pairs.push_back({first, second});
  }
}

Proof::Step step_from(Json step, const Machine& machine) {
  if (step.is_number()) return step.integer();
  const std::size_t size = step.is_array() ? step.items().size() : 0;
  if (size != 2 && size != 3) step.refuse("lemmas' numbers, [unit, first, last] and [first, last]");
  auto item = step.items().begin();
  auto unit = machine.units.end();
  if (size == 3) {
    const std::string_view name = (*item).text();
    unit = std::ranges::find(machine.units, name, &Unit::name);
    if (unit == machine.units.end())
      throw InputError("the machine has no unit " + quoted_excerpt(name));
    ++item;
  }
  const Cycle first = (*item).integer();
  return Proof::Interval{static_cast<Index>(unit - machine.units.begin()), first,
                         (*++item).integer()};
}

Proof::Lemma lemma_from(Json object, const Machine& machine) {
  const JsonObject fields(object, {"edge", "from", "by", "swap", "steps"});
  Proof::Lemma lemma;
  if (const auto edge = fields.find("edge")) {
    const auto [from, to, latency] = tuple_from<3>(*edge, "[from, to, latency]");
    lemma.edge = {from, to, latency};
  }
  if (const auto from = fields.find("from")) read_pairs(*from, lemma.from);
  if (const auto by = fields.find("by")) read_pairs(*by, lemma.by);
  if (const auto swap = fields.find("swap")) read_pairs(*swap, lemma.swap);
  if (const auto steps = fields.find("steps")) {
    lemma.steps.reserve(steps->items().size());
    for (const Json step : steps->items()) lemma.steps.push_back(step_from(step, machine));
  }
  return lemma;
}

}  // namespace

std::string proof_to_json(const Proof& proof, const Machine& machine) {
  std::vector<std::string> openings;
  if (!proof.lemmas.empty()) {
    for (const Unit& unit : machine.units) openings.push_back('[' + json_string(unit.name) + ',');
    openings.emplace_back("[");
  }
  const auto write = [&](const Proof::Lemma& lemma) { return lemma_to_json(lemma, openings); };
  JsonLine line;
  if (proof.bound) line.add("bound", fmt::format("{}", *proof.bound));
  if (!proof.order.empty()) line.add("order", proof.order);
  return line.add_json("lemmas", json_array(proof.lemmas, write)).finish();
}

Proof parse_proof(std::string_view json, const Machine& machine) {
  const JsonDocument document(json);
  const JsonObject fields(document.root(), {"bound", "order", "lemmas"});
  Proof proof;
  if (const auto bound = fields.find("bound")) proof.bound = bound_from(*bound);
  if (const auto order = fields.find("order")) proof.order = order->integers();
  for (const Json lemma : fields.at("lemmas").items()) {
    proof.lemmas.push_back(
        within("lemma", proof.lemmas.size(), [&] { return lemma_from(lemma, machine); }));
  }
  return proof;
}

}  // namespace supersched
