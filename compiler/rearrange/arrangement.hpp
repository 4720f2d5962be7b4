// One way to run a region: an order and its registers.
//
// A loop is taken as an endless sequence, in which trip t of an operation has the place
// `places[operation] + t * size`. To move an operation past the loop's branch is then a move like
// any other, and overlaps the trips. Straight code is the same with one trip.
#pragma once

#include <numeric>
#include <vector>

#include "compiler/rearrange/value_graph.hpp"
#include "models/problem.hpp"

namespace supersched::assembly {

/// All that the search needs to know of a region.
struct RegionModel {
  RegionModel(const RegionCode& of, RegisterMask spare, const Block& block);

  [[nodiscard]] Index size() const { return code.size(); }

  const RegionCode& code;
  Webs webs;
  ValueGraph graph;
  Problem problem;  ///< It has the operations' timing, and the weights of the exits.
};

struct Arrangement {
  /// This is the region as it is written.
  explicit Arrangement(const RegionModel& model)
      : places(model.size()), shifts(model.webs.bundles.size()) {
    std::iota(places.begin(), places.end(), 0);
  }

  /// How many of the loop's branches come between the start of the operation's trip and it.
  [[nodiscard]] int stage_of(Index operation) const {
    return (places[operation] - places.back() - 1 + count_of(places)) / count_of(places);
  }
  [[nodiscard]] int stages() const;
  /// The same with the loop unrolled. It must have one copy.
  [[nodiscard]] Arrangement unrolled(int times) const;

  std::vector<Index> places;
  /// Trips take turns among so many sets of registers, so that a value may outlive a trip.
  int copies = 1;
  std::vector<std::uint8_t> shifts;  ///< They are by bundle, and then by copy.
};

/// Rounds down, as `/` does not for a negative number.
constexpr Index floor_divide(Index a, Index b) { return (a - (a < 0 ? b - 1 : 0)) / b; }
constexpr Index modulo(Index a, Index b) { return a - floor_divide(a, b) * b; }

}  // namespace supersched::assembly
