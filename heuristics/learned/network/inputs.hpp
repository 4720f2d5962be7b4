// What the networks see of a decision. No input names a machine, a class or an operation, and
// each is squashed to lie between -2 and 2, so that one network serves any machine and block.
#pragma once

#include <array>
#include <span>

#include "heuristics/learned/network/lanes.hpp"

namespace supersched {

/// Stored networks depend on the inputs' order and meaning. Changing either makes a new version.
inline constexpr int kInputsVersion = 2;

struct InputCounts {
  Index shared;  ///< These describe the decision, whichever option is taken.
  Index own;     ///< Each option has these.
};

/// The inputs come in three runs, which input_names.hpp spells out. Version 1 had only the first.
inline constexpr InputCounts kRelaxationInputs{32, 75};
inline constexpr InputCounts kDeadlineInputs{0, 25};
inline constexpr InputCounts kGlanceInputs{16, 38};
inline constexpr InputCounts kAllInputs{
    kRelaxationInputs.shared + kGlanceInputs.shared,
    kRelaxationInputs.own + kDeadlineInputs.own + kGlanceInputs.own};

/// The inputs of one network.
struct InputView {
  Index options;
  std::span<const float> shared;
  std::span<const PerOption> own;
};

struct Inputs {
  Index options;
  std::array<float, kAllInputs.shared> shared;
  std::array<PerOption, kAllInputs.own> own;

  [[nodiscard]] InputView first(InputCounts counts) const {
    return {options, std::span(shared).first(counts.shared), std::span(own).first(counts.own)};
  }
  [[nodiscard]] InputView all() const { return first(kAllInputs); }
  [[nodiscard]] InputView of_glance() const {
    return {options, std::span(shared).last(kGlanceInputs.shared),
            std::span(own).last(kGlanceInputs.own)};
  }
};

}  // namespace supersched
