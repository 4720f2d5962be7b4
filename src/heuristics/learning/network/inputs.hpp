// What the network sees of a decision. No input names a machine, a class or an operation, and
// each lies between about -1 and 1, so that one network serves any machine and size of block.
#pragma once

#include <array>

#include "supersched/heuristics/learning/network/shortlist.hpp"

namespace supersched {

/// Stored networks depend on the inputs' order and meaning. Changing either makes a new version.
inline constexpr int kInputsVersion = 1;

inline constexpr Index kSharedInputs = 32;
inline constexpr Index kOptionInputs = 56;

struct Inputs {
  Index options = 0;
  std::array<float, kSharedInputs> shared;
  std::array<std::array<float, kOptionInputs>, kMostOptions> own;
};

/// `exits` has been moved to the state.
void describe_decision(const ListState& state, OpenExits& exits, const Shortlist& shortlist,
                       Inputs& inputs);

}  // namespace supersched
