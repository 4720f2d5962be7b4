#include "formats/dot/plain_dot.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

#include "formats/dot/dot_attributes.hpp"
#include "formats/dot/dot_tokens.hpp"
#include "formats/input_limits.hpp"
#include "formats/json_syntax.hpp"
#include "models/input_error.hpp"
#include "models/limits.hpp"

namespace supersched {
namespace {

/// Whether `word` is `name` cut short, or with a letter wrong, missing or extra, or two swapped.
bool is_misspelling(std::string_view word, std::string_view name) {
  constexpr std::size_t kShortestName = 4;
  if (name.size() < kShortestName || word.size() < kShortestName - 1) return false;
  if (word == "mode" || word == "labels" || word.ends_with("label")) return false;  // Graphviz's.
  if (name.starts_with(word)) return true;
  while (!word.empty() && !name.empty() && (word[0] == name[0] || word.back() == name.back())) {
    const bool front = word[0] == name[0];
    word = word.substr(front ? 1 : 0, word.size() - 1);
    name = name.substr(front ? 1 : 0, name.size() - 1);
  }
  return std::max(word.size(), name.size()) <= 1 ||
         (word.size() == 2 && std::ranges::is_permutation(word, name));
}

/// Reads up to the graph's opening brace, and gives its name.
std::string read_dot_header(DotTokens& tokens) {
  std::string_view token = tokens.next();
  if (is_dot_keyword(token, "strict")) token = tokens.next();
  if (!is_dot_keyword(token, "digraph")) {
    throw InputError("broken DOT: a block must be a digraph, but starts " + quoted_excerpt(token));
  }
  return is_dot_id(tokens.peek()) ? tokens.next_id() : "";
}

class Respeller {
 public:
  explicit Respeller(std::string_view text) : tokens_(text) {}

  PlainDot run() && {
    read_dot_header(tokens_);
    plain_.text = "digraph ";
    read_group();
    return std::move(plain_);
  }

 private:
  using Nodes = std::set<std::size_t>;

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

  /// From "{" to "}".
  Nodes read_group() {
    if (!accept("{")) refuse("{");
    if (++depth_ > limits::kNesting) {
      throw InputError(fmt::format("nesting is over the limit of {} levels", limits::kNesting));
    }
    plain_.text += "{";
    Nodes members;
    while (!accept("}")) {
      if (!accept(";")) read_statement(members);
    }
    for (const std::size_t node : members) plain_.text += fmt::format("{};", node);
    --depth_;
    plain_.text += "}";
    return members;
  }

  void read_statement(Nodes& members) {
    const std::size_t start = plain_.text.size();
    bool matters = true;
    DotTokens ahead = tokens_;
    ahead.next();
    if (ahead.peek() == "=") {
      plain_.text += "graph[";
      matters = read_attribute(kDotGraphAttributes);
      plain_.text += "]";
    } else if (const auto defaults = read_defaults_keyword(); !defaults.empty()) {
      matters = read_attributes(defaults);
    } else {
      read_nodes_or_edges(members);
    }
    plain_.text += ";";
    if (!matters) plain_.text.resize(start);
  }

  std::span<const DotAttribute> read_defaults_keyword() {
    const auto keyword = [&](std::string_view word) {
      if (!accept(word)) return false;
      plain_.text += word;
      return true;
    };
    if (keyword("graph")) return kDotGraphAttributes;
    if (keyword("node")) return kDotNodeAttributes;
    if (keyword("edge")) return kDotEdgeAttributes;
    return {};
  }

  void read_nodes_or_edges(Nodes& members) {
    const bool group = tokens_.peek() == "{" || is_dot_keyword(tokens_.peek(), "subgraph");
    Nodes tails = read_end();
    members.insert(tails.begin(), tails.end());
    if (tokens_.peek() != "->") {
      if (group) return;
      count_parts(1);
      plain_.declared.push_back(*tails.begin());
      read_attributes(kDotNodeAttributes);
      return;
    }
    while (accept("->")) {
      plain_.text += "->";
      Nodes heads = read_end();
      count_parts(tails.size() * heads.size());
      members.insert(heads.begin(), heads.end());
      tails = std::move(heads);
    }
    read_attributes(kDotEdgeAttributes);
  }

  /// A node or a subgraph.
  Nodes read_end() {
    if (accept("subgraph") || tokens_.peek() == "{") {
      const std::string name =
          is_dot_id(tokens_.peek()) ? '.' + tokens_.next_id() : std::to_string(subgraphs_.size());
      auto& [number, members] =
          subgraphs_.try_emplace(name, subgraphs_.size(), Nodes()).first->second;
      if (subgraphs_.size() > limits::kDotSubgraphs) {
        throw InputError(
            fmt::format("the subgraphs are over the limit of {}", limits::kDotSubgraphs));
      }
      plain_.text += fmt::format(" subgraph {}", number);
      members.merge(read_group());
      count_parts(members.size() + 1);
      return members;
    }
    const std::string name = read_id("a node");
    while (accept(":")) read_id("a port");
    const auto [known, added] = node_numbers_.try_emplace(name, node_numbers_.size());
    if (added) plain_.node_names.push_back(name);
    if (count_of(node_numbers_) > limits::kInstructions) {
      throw InputError(fmt::format("the nodes are over the limit of {}", limits::kInstructions));
    }
    plain_.text += fmt::format(" {} ", known->second);
    return {known->second};
  }

  /// Any number of lists in brackets. False if they hold nothing of ours.
  bool read_attributes(std::span<const DotAttribute> ours) {
    const std::size_t start = plain_.text.size();
    while (accept("[")) {
      while (!accept("]")) {
        if (accept(",") || accept(";")) continue;
        plain_.text += '[';
        if (read_attribute(ours)) {
          plain_.text += ']';
        } else {
          plain_.text.pop_back();
        }
      }
    }
    return plain_.text.size() > start;
  }

  bool read_attribute(std::span<const DotAttribute> ours) {
    const std::string key = boost::algorithm::to_lower_copy(read_id("an attribute"));
    std::string value = accept("=") ? read_id("a value") : "true";
    if (std::ranges::count(ours, key, &DotAttribute::name) > 0) {
      plain_.text += fmt::format("\"{}\"={}", key, plain_.values.size());
      plain_.values.push_back(std::move(value));
      count_parts(1);
      return true;
    }
    for (const DotAttribute& attribute : ours) {
      if (is_misspelling(key, attribute.name)) {
        throw InputError(fmt::format("unknown attribute {}; is it \"{}\"?", quoted_excerpt(key),
                                     attribute.name));
      }
    }
    return false;
  }

  /// `{a b} -> {c d}` is four edges, so a short text can stand for more than memory holds.
  void count_parts(std::size_t count) {
    parts_ += count;
    if (parts_ <= limits::kDotParts) return;
    throw InputError(
        fmt::format("the nodes, edges and attributes are over the limit of {}", limits::kDotParts));
  }

  DotTokens tokens_;
  PlainDot plain_;
  std::map<std::string, std::size_t> node_numbers_;
  std::map<std::string, std::pair<std::size_t, Nodes>> subgraphs_;
  std::size_t depth_ = 0;
  std::size_t parts_ = 0;
};

}  // namespace

PlainDot respell_dot(std::string_view text) { return Respeller(text).run(); }

std::string dot_graph_name(std::string_view text) {
  DotTokens tokens(text);
  return read_dot_header(tokens);
}

}  // namespace supersched
