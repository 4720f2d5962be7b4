// What a graph's attributes mean for a block.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "formats/block_json.hpp"
#include "formats/dot/block_dot.hpp"
#include "formats/dot/dot_parser.hpp"
#include "formats/dot/dot_tokens.hpp"
#include "formats/input_limits.hpp"
#include "formats/instruction_fields.hpp"
#include "formats/json_line.hpp"

namespace supersched {
namespace {

/// The role of the attribute that the user named as the latency, and of one that only looks like
/// it.
constexpr std::string_view kNamedLatency = "named latency";
constexpr std::string_view kPossibleLatency = "possible latency";

/// Edge attributes whose numbers are never latencies: Graphviz's own, and names.
constexpr std::string_view kDrawingAttributes =
    " arrowhead arrowsize arrowtail class color colorscheme comment constraint decorate fillcolor"
    " fontcolor fontname fontsize head_lp headclip headport href id key labelangle labeldistance"
    " labelfloat labelfontcolor labelfontname labelfontsize layer lhead lp ltail name nojustify"
    " penwidth pos samehead sametail showboxes style tail_lp tailclip tailport tooltip url xlp ";
constexpr std::string_view kNodeLatencyNames = " cost delay duration time weight ";

/// Whether the text has a number that is no part of a name: "5" and "RAW, 5c" do, and "r5" does
/// not.
bool has_number(std::string_view text) {
  unsigned char before = ' ';
  for (const unsigned char c : text) {
    if (std::isdigit(c) != 0 && std::isalnum(before) == 0 && before != '%' && before != '$')
      return true;
    before = c;
  }
  return false;
}

/// Whether `word` is `name` cut short, or with a letter wrong, missing or extra, or two swapped.
bool is_misspelling(std::string_view word, std::string_view name) {
  constexpr std::size_t kShortestName = 4;
  if (name.size() < kShortestName || word.size() < kShortestName - 1) return false;
  if (word == "mode" || word == "labels" || word.ends_with("label"))
    return false;  // Graphviz has these.
  if (name.starts_with(word)) return true;
  while (!word.empty() && !name.empty() && (word[0] == name[0] || word.back() == name.back())) {
    const bool front = word[0] == name[0];
    word = word.substr(front ? 1 : 0, word.size() - 1);
    name = name.substr(front ? 1 : 0, name.size() - 1);
  }
  return std::max(word.size(), name.size()) <= 1 ||
         (word.size() == 2 && std::ranges::is_permutation(word, name));
}

std::span<const std::string_view> our_attributes(DotPart part) {
  static constexpr auto kOfGraph = std::to_array<std::string_view>(
      {"name", "group", "frequency", "nodes", "from", "order", "values"});
  static constexpr auto kOfNode = instruction_field_names("cycle", "label");
  static constexpr std::array<std::string_view, 2> kOfEdge{"latency", "most"};
  if (part == DotPart::kGraph) return kOfGraph;
  if (part == DotPart::kNode) return kOfNode;
  return kOfEdge;
}

std::string_view role_of(std::string_view latency_name, DotPart part,
                         const DotAttribute& attribute) {
  const std::string name = boost::algorithm::to_lower_copy(attribute.name);
  const bool of_edge = part == DotPart::kEdge;
  // A node's label is its class.
  if ((of_edge || (part == DotPart::kNode && !name.ends_with("label"))) && !name.empty() &&
      is_dot_keyword(latency_name, name)) {
    return kNamedLatency;
  }
  const std::span<const std::string_view> ours = our_attributes(part);
  if (const auto found = std::ranges::find(ours, name); found != ours.end()) return *found;
  for (const std::string_view meant : ours) {
    // Other tools' graphs have a `cost` or a `value`, which are no slips.
    if (name == "cost" || name == "value" || !is_misspelling(name, meant)) continue;
    throw InputError(
        fmt::format("unknown attribute {}; is it \"{}\"?", quoted_excerpt(name), meant));
  }
  const auto among = [&](std::string_view names) {
    return names.find(' ' + name + ' ') != std::string_view::npos;
  };
  const bool possible =
      of_edge ? !among(kDrawingAttributes) && !name.starts_with('_') : among(kNodeLatencyNames);
  return possible && has_number(attribute.value) ? kPossibleLatency : "";
}

/// Graphviz reads a label's doubled backslash as one, and so is all text read here.
std::string dot_unescaped(const std::string& text) {
  return boost::algorithm::replace_all_copy(text, "\\\\", "\\");
}

/// An attribute's value, which converts itself as a JSON value does.
struct DotValue {
  const DotAttribute* attribute;

  [[nodiscard]] std::string text() const { return dot_unescaped(attribute->value); }

  [[nodiscard]] bool boolean() const {
    const auto is = [&](std::string_view word) { return is_dot_keyword(attribute->value, word); };
    if (is("true") || is("yes") || is("1")) return true;
    if (!is("false") && !is("no") && !is("0")) refuse("true or false");
    return false;
  }

  [[nodiscard]] double number() const {
    double number = 0;
    const char* const end = attribute->value.data() + attribute->value.size();
    const auto [stop, error] = std::from_chars(attribute->value.data(), end, number);
    if (error != std::errc() || stop != end || !std::isfinite(number)) refuse("a number");
    return number;
  }

  [[nodiscard]] std::int32_t integer() const {
    const double real = number();
    if (real != std::floor(real)) refuse("a whole number");
    if (std::abs(real) > std::numeric_limits<std::int32_t>::max()) refuse("within its limit");
    return static_cast<std::int32_t>(real);
  }

  [[noreturn]] void refuse(std::string_view expected) const {
    throw InputError(fmt::format("{} must be {}, but is {}", quoted_excerpt(attribute->name),
                                 expected, quoted_excerpt(attribute->value)));
  }
};

/// Nothing if it is not given or is empty, which to Graphviz is the same.
std::optional<DotValue> value_of(const DotAttributes& attributes, std::string_view role) {
  const auto found = attributes.find(role);
  if (found == attributes.end() || found->second->value.empty()) return {};
  return DotValue{found->second};
}

/// `settled` says that the user has named the attribute which holds this graph's latencies.
Cycle latency_of(const DotAttributes& attributes, bool settled) {
  for (const std::string_view role : {kNamedLatency, std::string_view("latency")}) {
    if (const auto value = value_of(attributes, role)) return value->integer();
  }
  const std::optional<DotValue> possible = value_of(attributes, kPossibleLatency);
  if (!possible || settled) return kUnstated;
  throw InputError(fmt::format(
      "it has {0}={1} but no latency; write latency=N, or give --latency-attribute {0} to read "
      "that as one, or --latency-attribute latency to pass over it",
      possible->attribute->name, quoted_excerpt(possible->attribute->value)));
}

Instruction instruction_of(const DotGraph::Node& node, bool settled) {
  Instruction instruction = blank_instruction();
  if (!value_of(node.attributes, "class") && !value_of(node.attributes, "marker")) {
    const std::optional<DotValue> label = value_of(node.attributes, "label");
    if (!label) throw InputError("it has neither a class nor a label");
    instruction.op = dot_unescaped(node.name);
    instruction.class_name = label->text() == "\\N" ? instruction.op : label->text();
  }
  for (const InstructionField& field : kInstructionFields) {
    if (const auto value = value_of(node.attributes, field.name))
      read_field(instruction, field, *value);
  }
  instruction.latency = latency_of(node.attributes, settled);
  if (instruction.class_name.empty() && !instruction.marker) throw InputError("it has no class");
  return instruction;
}

/// Each node's instruction. They are numbered as they are declared, if all are, and otherwise as
/// they are first mentioned.
std::vector<Index> instruction_numbers(const DotGraph& graph) {
  std::vector<Index> numbers(graph.nodes.size(), -1);
  Index next = 0;
  for (const Index node : graph.declared) {
    if (numbers[node] < 0) numbers[node] = next++;
  }
  if (next < count_of(numbers)) std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

void read_nodes_and_edges(const DotGraph& graph, bool settled, Block& block) {
  const std::vector<Index> numbers = instruction_numbers(graph);
  block.instructions.resize(numbers.size());
  std::size_t text_bytes = 0;  // A long default is repeated in every node.
  for (std::size_t n = 0; n < numbers.size(); ++n) {
    const DotGraph::Node& node = graph.nodes[n];
    Instruction& instruction = block.instructions[numbers[n]];
    within("node", node.name, [&] {
      instruction = instruction_of(node, settled);
      const std::optional<DotValue> pin = value_of(node.attributes, "cycle");
      if (!pin) return;
      if (pin->integer() < 1) pin->refuse("a cycle, counted from 1");
      block.partial.cycles.resize(numbers.size(), kUnscheduled);
      block.partial.cycles[numbers[n]] = pin->integer();
    });
    text_bytes += instruction.op.size() + instruction.class_name.size();
    if (text_bytes > limits::kRecordBytes) throw InputError(limits::record_too_long());
  }
  for (const auto& [from, to, attributes] : graph.edges) {
    try {
      const std::optional<DotValue> most = value_of(attributes, "most");
      block.edges.push_back({numbers[from], numbers[to], latency_of(attributes, settled),
                             most ? most->integer() : kNever});
    } catch (const InputError& error) {
      throw InputError(fmt::format("edge {} -> {}: {}", quoted_excerpt(graph.nodes[from].name),
                                   quoted_excerpt(graph.nodes[to].name), error.what()));
    }
  }
}

}  // namespace

Block block_from_dot(const Record& record) {
  // A name that no attribute has may be a slip, so it settles nothing.
  bool settled = is_dot_keyword(record.latency_attribute, "latency");
  const DotGraph graph = parse_dot(record.text, [&](DotPart part, const DotAttribute& attribute) {
    const std::string_view role = role_of(record.latency_attribute, part, attribute);
    settled = settled || role == kNamedLatency;
    return role;
  });
  Block block = blank_block();
  block.name = graph.name.empty() ? record.default_name() : dot_unescaped(graph.name);
  block.group = record.default_group();
  const DotAttributes& stated = graph.attributes;
  if (const auto name = value_of(stated, "name")) block.name = name->text();
  if (const auto group = value_of(stated, "group")) block.group = group->text();
  if (const auto frequency = value_of(stated, "frequency")) block.frequency = frequency->number();
  if (const auto from = value_of(stated, "from")) block.partial.from = from->integer();
  if (const auto order = value_of(stated, "order"))
    block.partial.order = JsonDocument(order->text()).root().integers();
  if (const auto nodes = value_of(stated, "nodes"))
    block.nodes = tree_nodes_from_json(JsonDocument(nodes->text()).root());
  if (const auto values = value_of(stated, "values"))
    block.values = values_from_json(JsonDocument(values->text()).root());
  read_nodes_and_edges(graph, settled, block);
  return block;
}

}  // namespace supersched
