#include "formats/dot/dot_parser.hpp"

#include <map>
#include <optional>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "formats/dot/dot_tokens.hpp"
#include "formats/input_limits.hpp"
#include "formats/json_line.hpp"
#include "models/input_error.hpp"
#include "models/limits.hpp"

namespace supersched {
namespace {

void require_at_most(std::size_t count, std::size_t limit, std::string_view what) {
  if (count > limit) throw InputError(fmt::format("{} over the limit of {}", what, limit));
}

class DotParser {
 public:
  /// Reads up to the graph's opening brace.
  explicit DotParser(std::string_view text) : tokens_(text), strict_(accept("strict")) {
    if (!accept("digraph")) {
      throw InputError("broken DOT: a block must be a digraph, but starts " +
                       quoted_excerpt(tokens_.peek()));
    }
    if (is_dot_id(tokens_.peek())) graph_.name = tokens_.next_id();
  }

  [[nodiscard]] const std::string& name() const { return graph_.name; }

  DotGraph read_graph(const DotRoles& roles) && {
    roles_ = &roles;
    read_body(subgraphs_.emplace_back());
    return std::move(graph_);
  }

 private:
  /// The graph itself is one too. A subgraph that is opened again has all that it had.
  struct Subgraph {
    Subgraph* parent = nullptr;
    std::size_t depth = 1;
    std::map<std::string, Subgraph*> children{};
    std::set<Index> nodes{};
    DotAttributes node_defaults{};
    DotAttributes edge_defaults{};
  };

  /// What stands on one side of an arrow: a list of nodes, or a subgraph.
  struct Operand {
    std::vector<Index> nodes{};
    const Subgraph* subgraph = nullptr;
  };

  [[noreturn]] void refuse(std::string_view expected) const {
    const std::string_view found = tokens_.peek();
    throw InputError(fmt::format("broken DOT: expected {}, but found {}", expected,
                                 found.empty() ? "the end" : quoted_excerpt(found)));
  }

  bool accept(std::string_view token) {
    if (!is_dot_keyword(tokens_.peek(), token)) return false;
    tokens_.next();
    return true;
  }

  std::string read_id(std::string_view what) {
    if (!is_dot_id(tokens_.peek())) refuse(what);
    return tokens_.next_id();
  }

  /// `{a b} -> {c d}` is four edges, so a short text can stand for more than memory holds.
  void count_parts(std::size_t count) {
    require_at_most(parts_ += count, limits::kDotParts, "the nodes, edges and attributes are");
  }

  void read_body(Subgraph& scope) {
    if (!accept("{")) refuse("{");
    if (scope.depth > limits::kNesting) throw InputError(limits::nesting_too_deep());
    while (!accept("}")) {
      if (!accept(";")) read_statement(scope);
    }
  }

  void read_statement(Subgraph& scope) {
    DotAttributes of_subgraph;
    DotAttributes& of_graph = scope.parent == nullptr ? graph_.attributes : of_subgraph;
    DotTokens ahead = tokens_;
    ahead.next();
    if (ahead.peek() == "=") {
      read_attribute(DotPart::kGraph, of_graph);
    } else if (accept("graph")) {
      read_lists(DotPart::kGraph, of_graph);
    } else if (accept("node")) {
      read_lists(DotPart::kNode, scope.node_defaults);
    } else if (accept("edge")) {
      read_lists(DotPart::kEdge, scope.edge_defaults);
    } else {
      read_nodes_or_edges(scope);
    }
  }

  void read_nodes_or_edges(Subgraph& scope) {
    std::vector<Operand> chain{read_operand(scope)};
    for (; accept("->"); chain.push_back(read_operand(scope))) {
      require_at_most(chain.size(), limits::kDotParts, "the edges are");
    }
    DotAttributes stated;
    const auto key = read_lists(chain.size() == 1 ? DotPart::kNode : DotPart::kEdge, stated);
    if (chain.size() == 1) {
      count_parts(chain.front().nodes.size());
      for (const Index node : chain.front().nodes) {
        graph_.declared.push_back(node);
        assign(graph_.nodes[node].attributes, stated);
      }
      return;
    }
    for (Operand& operand : chain) {
      if (operand.subgraph == nullptr) continue;
      count_parts(operand.subgraph->nodes.size());
      operand.nodes.assign(operand.subgraph->nodes.begin(), operand.subgraph->nodes.end());
    }
    const DotAttributes defaults = inherited(scope, &Subgraph::edge_defaults);
    const auto key_number =
        key ? std::optional(keys_.try_emplace(*key, keys_.size()).first->second) : std::nullopt;
    for (std::size_t k = 1; k < chain.size(); ++k) {
      count_parts(chain[k - 1].nodes.size() * chain[k].nodes.size());
      for (const Index from : chain[k - 1].nodes) {
        for (const Index to : chain[k].nodes) add_edge({from, to, defaults}, key_number, stated);
      }
    }
  }

  /// An edge with the ends and the key of an earlier one is that edge. In a strict graph, so is one
  /// with no key, and one with a new key is dropped.
  void add_edge(DotGraph::Edge edge, std::optional<std::size_t> key, const DotAttributes& stated) {
    const std::size_t next = graph_.edges.size();
    std::size_t number = next;
    if (strict_) number = edge_numbers_.try_emplace({edge.from, edge.to, {}}, next).first->second;
    if (key && number != next && !edge_numbers_.contains({edge.from, edge.to, key})) return;
    if (key) number = edge_numbers_.try_emplace({edge.from, edge.to, key}, next).first->second;
    if (number == next) graph_.edges.push_back(std::move(edge));
    assign(graph_.edges[number].attributes, stated);
  }

  Operand read_operand(Subgraph& scope) {
    if (accept("subgraph") || tokens_.peek() == "{") return {.subgraph = &read_subgraph(scope)};
    Operand list{{read_node(scope)}};
    while (accept(",")) list.nodes.push_back(read_node(scope));
    return list;
  }

  /// A subgraph's name is known only within its parent.
  Subgraph& read_subgraph(Subgraph& scope) {
    Subgraph* anonymous = nullptr;
    Subgraph*& child = is_dot_id(tokens_.peek()) ? scope.children[tokens_.next_id()] : anonymous;
    if (child == nullptr) {
      require_at_most(subgraphs_.size(), limits::kDotSubgraphs, "the subgraphs are");
      child = &subgraphs_.emplace_back(Subgraph{&scope, scope.depth + 1});
    }
    read_body(*child);
    return *child;
  }

  /// A node has the defaults that hold where it is first mentioned.
  Index read_node(Subgraph& scope) {
    const auto [known, is_new] =
        node_numbers_.try_emplace(read_id("a node"), count_of(graph_.nodes));
    while (accept(":")) read_id("a port");
    if (is_new) graph_.nodes.push_back({known->first, inherited(scope, &Subgraph::node_defaults)});
    require_at_most(graph_.nodes.size(), limits::kInstructions, "the nodes are");
    for (Subgraph* around = &scope; around->parent != nullptr; around = around->parent) {
      if (around->nodes.insert(known->second).second) count_parts(1);
    }
    return known->second;
  }

  /// Reads any number of lists in brackets, and gives their `key`, which names an edge.
  std::optional<std::string> read_lists(DotPart part, DotAttributes& into) {
    std::optional<std::string> key;
    while (accept("[")) {
      while (!accept("]")) {
        if (accept(",") || accept(";")) continue;
        if (DotAttribute read = read_attribute(part, into); read.name == "key")
          key = std::move(read.value);
      }
    }
    return key;
  }

  DotAttribute read_attribute(DotPart part, DotAttributes& into) {
    DotAttribute attribute{read_id("an attribute"), accept("=") ? read_id("a value") : "true"};
    if (const std::string_view role = (*roles_)(part, attribute); !role.empty()) {
      count_parts(1);
      into[role] = &graph_.storage.emplace_back(attribute);
    }
    return attribute;
  }

  static void assign(DotAttributes& attributes, const DotAttributes& stated) {
    for (const auto& [role, attribute] : stated) attributes[role] = attribute;
  }

  /// The innermost default of each attribute counts.
  static DotAttributes inherited(const Subgraph& scope, DotAttributes Subgraph::*defaults) {
    DotAttributes all;
    for (const Subgraph* around = &scope; around != nullptr; around = around->parent) {
      all.insert((around->*defaults).begin(), (around->*defaults).end());
    }
    return all;
  }

  DotTokens tokens_;
  bool strict_;
  const DotRoles* roles_ = nullptr;
  DotGraph graph_;
  std::deque<Subgraph> subgraphs_;
  std::map<std::string, Index> node_numbers_;
  std::map<std::string, std::size_t> keys_;
  std::map<std::tuple<Index, Index, std::optional<std::size_t>>, std::size_t> edge_numbers_;
  std::size_t parts_ = 0;
};

}  // namespace

DotGraph parse_dot(std::string_view text, const DotRoles& roles) {
  return DotParser(text).read_graph(roles);
}

std::string dot_graph_name(std::string_view text) { return DotParser(text).name(); }

}  // namespace supersched
