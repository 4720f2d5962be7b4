// One problem, made ready for the cycle-by-cycle search, and all that is learned about it.
#pragma once

#include "cp/first_schedules.hpp"
#include "search/cycles/depth_first.hpp"
#include "search/cycles/end_waste.hpp"
#include "search/cycles/tail_sharpener.hpp"

namespace supersched::cycles {

class Prover {
 public:
  /// The problem's pins are past. It first gains dominance edges, so every answer is about the
  /// optimum, and none about a given partial schedule.
  Prover(const Refined& refined, const Settings& settings, Budget& budget);
  Prover(const Prover&) = delete;
  Prover& operator=(const Prover&) = delete;
  ~Prover() = default;

  /// Is there a schedule that costs less?
  Answer find_below(Cost cost, Slice slice);
  /// After kFound.
  [[nodiscard]] Schedule schedule() const;
  /// The best proved so far.
  [[nodiscard]] Cost lower_bound() const { return lower_bound_; }

  /// Notes that the exit cannot issue sooner.
  void raise_exit(Index exit, Cycle cycle);
  /// These two are for a problem with one exit. Each call goes on from the last, and says whether
  /// it found anything.
  bool sharpen_tails(Slice slice) { return sharpener_.run(slice); }
  bool find_end_waste(Slice slice);

  [[nodiscard]] std::uint64_t nodes() const { return search_.nodes(); }

 private:
  [[nodiscard]] Frontier root() const;

  Settings settings_;
  Refined refined_;
  RankedProblem ranked_;
  DepthFirst search_;
  TailSharpener sharpener_;
  std::optional<EndWasteFinder> waste_finder_;
  Cost lower_bound_;
};

}  // namespace supersched::cycles
