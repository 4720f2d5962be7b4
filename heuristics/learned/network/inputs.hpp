// What the network sees of a decision. No input names a machine, a class or an operation, and
// each is squashed to lie between -2 and 2, so that one network serves any machine and block.
#pragma once

#include <array>

#include "heuristics/learned/network/open_exits.hpp"

namespace supersched {

/// Stored networks depend on the inputs' order and meaning. Changing either makes a new version.
inline constexpr int kInputsVersion = 1;

inline constexpr Index kSharedInputs = 32;
inline constexpr Index kOptionInputs = 75;

/// input_names.hpp says what each one is.
struct Inputs {
  Index options;
  std::array<float, kSharedInputs> shared;
  std::array<PerOption, kOptionInputs> own;
};

/// `exits` has been counted for the state.
Inputs describe_decision(const ListState& state, OpenExits& exits, const Shortlist& shortlist);

}  // namespace supersched
