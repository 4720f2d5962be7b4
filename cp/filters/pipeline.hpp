// A pipeline's rules, beside the latencies and the relaxed reservations.
//
// Of two instructions that write in program order, the later one's first write is no sooner than
// the other's last. Where the windows leave only one of the two orders, that is a latency. Fixed
// cycles are accepted only if some order gives them. That covers picks in turn, issue groups, joins
// and the order within a cycle, so the model is exact.
#pragma once

#include "cp/filters/filter.hpp"

namespace supersched::cp {

class InOrderIssue final : public Filter {
 public:
  explicit InOrderIssue(const Problem& problem)
      : Filter("in-order issue", first_nodes(problem.size())), problem_(&problem) {}

  bool narrow(std::span<Window> windows, std::uint64_t& ticks) override;

 private:
  const Problem* problem_;
};

}  // namespace supersched::cp
