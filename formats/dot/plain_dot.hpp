// Boost.Graph 1.74 reads only a part of DOT, and misreads some of the rest: it takes no UTF-8 or
// exponent outside quotes, needs commas between attributes, loses the nodes of `{a -> b} -> c`,
// drops the attributes of a repeated edge in a strict graph, and sorts the nodes by name. So a
// graph is first respelt, token by token, in the part that it reads well.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace supersched {

struct PlainDot {
  /// With only our attributes. Each node's name and each value is a number, which indexes one of
  /// the lists below.
  std::string text{};
  std::vector<std::string> node_names{};  ///< In order of first mention.
  std::vector<std::string> values{};
  /// The nodes in order of their own statements. Some may have none.
  std::vector<std::size_t> declared{};
};

/// Throws InputError for a misspelt attribute, and for a graph past the limits.
PlainDot respell_dot(std::string_view text);

/// The ID after `digraph`; empty if there is none.
std::string dot_graph_name(std::string_view text);

}  // namespace supersched
