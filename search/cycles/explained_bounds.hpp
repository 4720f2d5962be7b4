// The bound at a frontier, with a reason for each failure that it causes.
#pragma once

#include <vector>

#include "search/cycles/gap_packing.hpp"
#include "search/cycles/reason.hpp"
#include "search/open_exit_bounds.hpp"

namespace supersched::cycles {

class ExplainedBounds : public OpenExitBounds<Frontier> {
 public:
  ExplainedBounds(const RankedProblem& ranked, const Settings& settings);

  /// Whether the frontier's open exits cost `cost` or more, and if so why.
  bool refutes(const Frontier& frontier, Cost cost, Reason& reason, std::uint64_t& ticks);

 private:
  void explain(const Frontier& frontier, Cost cost, Reason& reason);
  bool refutes_by_packing(const Frontier& frontier, Cost cost, Reason& reason,
                          std::uint64_t& ticks);
  void release_witnesses(const Frontier& frontier, Reason& reason);
  void explain_exit(const Frontier& frontier, Index exit, Reason& reason);

  std::vector<GapPacking> packings_;
  std::vector<Word> witnesses_;  // The nodes whose work the reason counts.
};

}  // namespace supersched::cycles
