// Each bound, dominance rule, heuristic and search declares itself as a Technique, beside the
// argument for its soundness. Whether it runs on a problem is decided here and nowhere else.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "models/problem.hpp"

namespace supersched {

struct Technique {
  std::string_view name;        ///< In logs, in `proved_by` and for `--without`.
  Rules supports;               ///< It is sound on a problem that has no other rule.
  Rules needs{};                ///< It has nothing to give on a problem that lacks one of these.
  bool special_search = false;  ///< It searches, and not on the Gecode model.

  [[nodiscard]] bool applies_to(const Problem& problem) const {
    return problem.rules.within(supports) && needs.within(problem.rules);
  }
};

/// What the user's options mean to the techniques.
struct Settings {
  std::span<const std::string> switched_off{};
  bool gecode_only = false;
  std::size_t memory_bytes = std::size_t{256} << 20;  ///< For tables of seen states.
  std::uint64_t seed = 1;

  [[nodiscard]] bool uses(const Technique& technique, const Problem& problem) const {
    return technique.applies_to(problem) && !(gecode_only && technique.special_search) &&
           std::ranges::find(switched_off, technique.name) == switched_off.end();
  }

  /// The same settings, with one part in `parts` of the memory.
  [[nodiscard]] Settings share(std::size_t parts) const {
    return {switched_off, gecode_only, memory_bytes / parts, seed};
  }
};

}  // namespace supersched
