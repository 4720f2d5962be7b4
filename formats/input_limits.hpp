// The largest text that is read. models/limits.hpp has the limits on what the text says.
#pragma once

#include <cstddef>
#include <string>

namespace supersched::limits {

inline constexpr std::size_t kRecordBytes = std::size_t{32} << 20;  ///< It also limits a line.
inline constexpr std::size_t kNesting = 64;
inline constexpr std::size_t kDotSubgraphs = 20'000;
/// A DOT graph's node statements, edges, attributes of ours and members of subgraphs, together.
inline constexpr std::size_t kDotParts = 500'000;

inline std::string record_too_long() {
  return "the record is over the limit of " + std::to_string(kRecordBytes >> 20) + " MiB";
}

inline std::string nesting_too_deep() {
  return "nesting is over the limit of " + std::to_string(kNesting) + " levels";
}

}  // namespace supersched::limits
