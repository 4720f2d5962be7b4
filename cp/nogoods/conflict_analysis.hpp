// Turns a failure into a nogood, as a SAT solver does (Marques-Silva and Sakallah, 1999), with
// bounds for literals and explanations made on demand (Ohrimenko, Stuckey and Codish, 2009).
//
// The bounds that a failure needs cannot all hold. Replacing one of them by the bounds that implied
// it keeps that true. The latest is replaced until only one is left from after the last decision.
#pragma once

#include <functional>
#include <vector>

#include "cp/filters/latencies.hpp"

namespace supersched::cp {

class ConflictAnalysis {
 public:
  /// Adds the reasons for a literal that the cause implied, given the bounds just before.
  using Explain = std::function<void(Cause, Literal, const Bounds&, std::vector<Literal>&)>;

  /// `conflict` holds on the trail, and cannot. The result's latest literals come first, and it is
  /// empty if the conflict needs no decision.
  std::span<const Literal> analyze(const Trail& trail, std::span<const Literal> conflict,
                                   const Explain& explain, const Latencies& latencies);

  /// Every literal that took part in the last analysis.
  [[nodiscard]] std::span<const Literal> involved() const { return involved_; }

 private:
  struct Needed {
    Index move;
    Literal literal;
    friend bool operator<(const Needed& a, const Needed& b) {
      return std::pair(a.move, a.literal.value) < std::pair(b.move, b.literal.value);
    }
  };

  void need(const Trail& trail, std::span<const Literal> literals);
  Needed take_latest();
  void add_earlier_literals(const Trail& trail, const Latencies& latencies);

  std::vector<Needed> needed_;  // A heap.
  std::vector<Literal> reasons_;
  std::vector<Literal> involved_;
  std::vector<Literal> nogood_;
  Bounds bounds_;
};

}  // namespace supersched::cp
