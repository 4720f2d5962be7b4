#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <numeric>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/graphviz.hpp>
#include <fmt/format.h>

#include "formats/dot/block_dot.hpp"
#include "formats/dot/dot_attributes.hpp"
#include "formats/dot/dot_tokens.hpp"
#include "formats/dot/plain_dot.hpp"
#include "formats/input_limits.hpp"
#include "formats/json_line.hpp"

namespace supersched {
namespace {

/// Only a bidirectional one keeps its edges in the order that they were added.
using DotDigraph = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS>;

/// One attribute's values, as indices into PlainDot::values.
template <class Key>
using DotColumn = std::map<Key, std::size_t>;

template <class Key>
using DotColumns = std::map<std::string_view, DotColumn<Key>>;

std::string dot_value_to_json(const DotAttribute& attribute, const std::string& value) {
  const auto is = [&](std::string_view word) { return is_dot_keyword(value, word); };
  double number = 0;
  const char* const end = value.data() + value.size();
  switch (attribute.type) {
    case DotType::kText:
      return json_string(value);
    case DotType::kJson:
      return JsonDocument(value).root().minified();
    case DotType::kBoolean:
      if (is("true") || is("yes") || is("1")) return "true";
      if (is("false") || is("no") || is("0")) return "false";
      break;
    case DotType::kNumber:
      if (const auto read = std::from_chars(value.data(), end, number);
          read.ec == std::errc() && read.ptr == end && std::isfinite(number)) {
        return json_number(number);
      }
  }
  throw InputError(fmt::format("{:?} must be {}, but is {}", attribute.name,
                               attribute.type == DotType::kNumber ? "a number" : "true or false",
                               quoted_excerpt(value)));
}

class DotBlock {
 public:
  explicit DotBlock(std::string_view text)
      : name_(dot_graph_name(text)), plain_(respell_dot(text)) {
    boost::dynamic_properties properties;
    const auto bind = [&](auto& columns, std::span<const DotAttribute> attributes) {
      for (const DotAttribute& attribute : attributes) {
        properties.property(std::string(attribute.name),
                            boost::make_assoc_property_map(columns[attribute.name]));
      }
    };
    bind(graph_values_, kDotGraphAttributes);
    bind(node_values_, kDotNodeAttributes);
    bind(edge_values_, kDotEdgeAttributes);
    properties.property("id", boost::make_assoc_property_map(node_numbers_));
    boost::read_graphviz(plain_.text, graph_, properties, "id");
    order_nodes();
  }

  [[nodiscard]] std::string to_json() {
    JsonLine line;
    if (!name_.empty() && !value(graph_values_, &graph_, "name")) line.add("name", name_);
    add_fields(line, kDotGraphAttributes, graph_values_, &graph_);
    line.add_json("instructions",
                  json_array(order_, std::bind_front(&DotBlock::instruction, this)));
    line.add_json("edges", json_array(boost::make_iterator_range(boost::edges(graph_)),
                                      std::bind_front(&DotBlock::edge, this)));
    JsonLine partial;
    const std::optional<std::string> from = number(graph_values_, &graph_, "from");
    const bool pinned = !node_values_.at("cycle").empty();
    if (from) partial.add_json("from", *from);
    if (pinned) {
      partial.add_json("cycles", json_array(order_, [&](std::size_t node) {
                         return number(node_values_, node, "cycle").value_or("null");
                       }));
    }
    if (const std::string* const order = value(graph_values_, &graph_, "order")) {
      partial.add_json("order", dot_value_to_json({"order", DotType::kJson}, *order));
    }
    if (from || pinned) line.add_json("partial", partial.finish());
    return line.finish();
  }

 private:
  /// As they are declared, if all are, and otherwise as they are first mentioned.
  void order_nodes() {
    const std::size_t count = boost::num_vertices(graph_);
    std::vector<std::size_t> rank(count, plain_.declared.size());
    for (std::size_t k = plain_.declared.size(); k-- > 0;) rank[plain_.declared[k]] = k;
    if (std::ranges::count(rank, plain_.declared.size()) > 0)
      std::iota(rank.begin(), rank.end(), 0);
    order_.resize(count);
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, {}, [&](std::size_t node) { return rank[node_numbers_.at(node)]; });
    indices_.resize(count);
    for (std::size_t i = 0; i < count; ++i) indices_[order_[i]] = i;
  }

  /// Null if it is not given or is empty, which to Graphviz is the same.
  template <class Key>
  const std::string* value(const DotColumns<Key>& columns, Key key, std::string_view name) const {
    const DotColumn<Key>& column = columns.at(name);
    const auto found = column.find(key);
    if (found == column.end() || plain_.values[found->second].empty()) return nullptr;
    return &plain_.values[found->second];
  }

  template <class Key>
  std::optional<std::string> number(const DotColumns<Key>& columns, Key key,
                                    std::string_view name) const {
    const std::string* const text = value(columns, key, name);
    if (text == nullptr) return {};
    return dot_value_to_json({name, DotType::kNumber}, *text);
  }

  template <class Key>
  void add_fields(JsonLine& line, std::span<const DotAttribute> attributes,
                  const DotColumns<Key>& columns, Key key) const {
    for (const DotAttribute& attribute : attributes) {
      const std::string* const text = value(columns, key, attribute.name);
      if (text != nullptr && attribute.is_field) {
        line.add_json(attribute.name, dot_value_to_json(attribute, *text));
      }
    }
  }

  std::string instruction(std::size_t node) {
    const std::string& name = plain_.node_names[node_numbers_.at(node)];
    JsonLine line;
    try {
      if (!value(node_values_, node, "class") && !value(node_values_, node, "marker")) {
        const std::string* const label = value(node_values_, node, "label");
        if (label == nullptr) throw InputError("it has neither a class nor a label");
        if (!value(node_values_, node, "op")) line.add("op", name);
        line.add("class", *label == "\\N" ? name : *label);
      }
      add_fields(line, kDotNodeAttributes, node_values_, node);
    } catch (const InputError& error) {
      throw InputError(fmt::format("node {}: {}", quoted_excerpt(name), error.what()));
    }
    std::string json = line.finish();
    written_ += json.size();  // A long default is repeated in every node.
    if (written_ > limits::kRecordBytes) throw InputError(limits::record_too_long());
    return json;
  }

  [[nodiscard]] std::string edge(DotDigraph::edge_descriptor edge) const {
    const std::optional<std::string> latency = number(edge_values_, edge, "latency");
    return fmt::format("[{},{}{}]", indices_[boost::source(edge, graph_)],
                       indices_[boost::target(edge, graph_)], latency ? ',' + *latency : "");
  }

  std::string name_;
  PlainDot plain_;
  DotDigraph graph_;
  DotColumns<DotDigraph*> graph_values_;
  DotColumns<std::size_t> node_values_;
  DotColumns<DotDigraph::edge_descriptor> edge_values_;
  DotColumn<std::size_t> node_numbers_;
  std::vector<std::size_t> order_;    // The vertex of each instruction.
  std::vector<std::size_t> indices_;  // The instruction of each vertex.
  std::size_t written_ = 0;
};

}  // namespace

std::string dot_to_json(std::string_view dot) { return DotBlock(dot).to_json(); }

}  // namespace supersched
