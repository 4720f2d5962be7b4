// DOT's grammar, with the meaning that Graphviz gives it. Graphviz's own parser is not used: it
// keeps its state in globals, and it builds a graph of any size that a short text asks for.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/container/flat_map.hpp>

#include "models/types.hpp"

namespace supersched {

enum class DotPart : std::uint8_t { kGraph, kNode, kEdge };

struct DotAttribute {
  std::string name;
  std::string value;
};

/// One object's attributes, each under the role that the reader gave it.
using DotAttributes = boost::container::flat_map<std::string_view, const DotAttribute*>;

/// Gives an attribute's role, which is empty if it is not wanted. There are only a few roles, so
/// an object stays small however many defaults it inherits.
using DotRoles = std::function<std::string_view(DotPart, const DotAttribute&)>;

struct DotGraph {
  struct Node {
    std::string name;
    DotAttributes attributes;
  };
  struct Edge {
    Index from;
    Index to;
    DotAttributes attributes;
  };

  std::string name;
  DotAttributes attributes;
  std::vector<Node> nodes;      ///< They are in order of first mention.
  std::vector<Index> declared;  ///< The nodes of the node statements, in order and with repeats.
  std::vector<Edge> edges;
  std::deque<DotAttribute> storage;  ///< All the attributes point into this.
};

/// Throws InputError if the text is no digraph, or is past the limits.
DotGraph parse_dot(std::string_view text, const DotRoles& roles);

/// The ID after `digraph`, which is empty if there is none. Throws InputError for other text.
std::string dot_graph_name(std::string_view text);

}  // namespace supersched
