// The labels of one block. docs/labels.md defines them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "models/result.hpp"

namespace supersched {

/// A ready instruction to issue now, or nothing to issue nothing more in this cycle.
using Choice = std::optional<Index>;

enum class Label : std::uint8_t { kOptimal, kNonOptimal, kUnknown };

constexpr std::string_view name_of(Label label) {
  if (label == Label::kUnknown) return "unknown";
  return label == Label::kOptimal ? "optimal" : "non_optimal";
}

/// A choice's extra cost in cycles. Infinite if it breaks a pin; nothing if time did not decide.
using Regret = std::optional<double>;

/// One decision of a list scheduler. The three lists together are the ready list, each ascending.
struct Step {
  Cycle cycle = 1;
  std::vector<Index> optimal{};
  std::vector<Index> non_optimal{};
  std::vector<Index> unknown{};
  Label wait = Label::kUnknown;
  Choice chosen{};
  std::vector<Regret> regrets{};  ///< If they were asked for, one for each of `non_optimal`.
  Regret wait_regret{};           ///< If they were asked for. 0 where waiting is optimal.

  [[nodiscard]] bool decided() const { return unknown.empty() && wait != Label::kUnknown; }
};

struct Labels {
  Status status = Status::kUnknown;  ///< Of the block's own optimum. Only kOptimal has steps.
  std::optional<double> cost{};
  double seconds = 0;
  std::vector<Step> steps{};

  [[nodiscard]] bool complete() const {
    return status == Status::kOptimal && std::ranges::all_of(steps, &Step::decided);
  }
};

/// Of two tries at one block, the one that decided more.
inline Labels better_of(Labels a, Labels b) {
  const auto merit = [](const Labels& labels) {
    return std::tuple(labels.complete(), labels.status == Status::kOptimal,
                      std::ranges::count_if(labels.steps, &Step::decided),
                      -labels.cost.value_or(kNever));
  };
  return merit(a) >= merit(b) ? std::move(a) : std::move(b);
}

}  // namespace supersched
