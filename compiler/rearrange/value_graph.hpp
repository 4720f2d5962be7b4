// The orders that remain when registers can be renamed and offsets changed.
#pragma once

#include <vector>

#include "compiler/rearrange/webs.hpp"

namespace supersched::assembly {

/// No more trips than this are under way at once.
inline constexpr int kMostStages = 6;

/// An increment of an access's base that the access may pass.
struct Passable {
  Index increment;
  int distance;    ///< The access is so many trips after it, as written.
  bool is_before;  ///< As written, it comes before the access.
  std::int64_t step;
};

struct ValueGraph {
  /// The dependences are the code's, over one trip or kMostStages.
  ValueGraph(const RegionCode& code, const Webs& webs, std::span<const Dependence> as_written);

  std::vector<Dependence> dependences;
  std::vector<std::vector<Passable>> passable;  ///< They are each operation's.
};

}  // namespace supersched::assembly
