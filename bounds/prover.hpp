// What the Gecode model and the special searches have in common.
#pragma once

#include <cstdint>
#include <memory>

#include "bounds/bounded_problem.hpp"
#include "models/slice.hpp"

namespace supersched {

/// What a search found out about one question. It is undecided if it has no schedule and its bound
/// is below the cost that was asked for.
struct Finding {
  Cost bound = 0;       ///< No schedule costs less.
  Schedule schedule{};  ///< If not empty, one that answers the question.
};

/// An exact search on one problem, which must outlive it. What it learns from one question serves
/// the next.
class Prover {
 public:
  Prover() = default;
  Prover(const Prover&) = delete;
  Prover& operator=(const Prover&) = delete;
  virtual ~Prover() = default;

  /// Is there a schedule that costs less than `cost`?
  virtual Finding find_below(Cost cost, Slice slice) = 0;

  /// Later questions are about `pinned`: the same problem with more pins, which outlives them.
  virtual void start_from(const Problem& pinned) = 0;

  /// Works on its own bounds, which makes later questions easier.
  virtual void strengthen(Slice /*slice*/) {}

  /// Tells it that no schedule issues the `k`th exit before `cycle`.
  virtual void raise_exit(Index /*k*/, Cycle /*cycle*/) {}

  [[nodiscard]] virtual std::uint64_t nodes() const = 0;
};

/// One kind of prover.
struct Engine {
  Technique technique;
  /// Whether a problem that it supports is also within its limits of size.
  bool (*fits)(const Problem&);
  std::unique_ptr<Prover> (*make)(const BoundedProblem&, const Settings&, Budget&);
};

template <class Kind>
std::unique_ptr<Prover> make_prover(const BoundedProblem& bounded, const Settings& settings,
                                    Budget& budget) {
  return std::make_unique<Kind>(bounded, settings, budget);
}

/// The first cycle in which an exit of that weight costs `cost` or more.
inline Cycle cycles_to_pay(Cost cost, Cost weight) {
  return static_cast<Cycle>(std::min<Cost>((cost + weight - 1) / weight, kNever));
}

}  // namespace supersched
