// The reasons found so far, kept relative to their frontier's cycle.
//
// A reason applies to any frontier with the same open exits in which its nodes all remain, are
// released no sooner, and meet no smaller holds: that frontier contains the reason's
// subproblem, shifted in time. All of that is compared in full; nothing is hashed.
#pragma once

#include <vector>

#include "search/cycles/reason.hpp"

namespace supersched::cycles {

class NogoodTable {
 public:
  /// When the memory is used up, it forgets everything and starts again.
  NogoodTable(const RankedProblem& ranked, std::size_t memory_bytes);

  void add(const Frontier& frontier, const Reason& reason, std::uint64_t& ticks);
  /// Looks for a reason why the frontier's open exits cost `cost` or more.
  bool find(const Frontier& frontier, Cost cost, Reason& reason, std::uint64_t& ticks);

 private:
  struct Nogood {
    Cost cost;
    std::uint32_t first_release;
    std::uint32_t first_hold;
    std::uint16_t release_count;
    std::uint16_t hold_count;
  };

  /// A decision tree on whether a nogood's subproblem has one node. Once that node has issued,
  /// a search skips all that have it.
  struct Branch {
    Cost greatest_cost = -1;
    Index node = kNoNode;  // kNoNode at a leaf.
    Index without = 0;     // The child with the node is next to it.
    std::size_t split_size = 0;
    std::vector<Nogood> nogoods{};
    std::vector<Word> members{};  // Those of each nogood.
  };

  MutableNodeSet common(Index branch) { return {common_.data() + branch * words_, words_}; }
  Index add_branch();
  void add_to_leaf(Index leaf, const Nogood& nogood, NodeSet members);
  void note(Index branch, Cost cost, NodeSet members);
  void split(Index leaf);
  [[nodiscard]] bool applies(const Nogood& nogood, const Frontier& frontier) const;
  void recall(const Nogood& nogood, const Frontier& frontier, Reason& reason) const;
  void reset();

  const RankedProblem* ranked_;
  std::size_t words_;
  std::size_t memory_bytes_;
  std::size_t bytes_ = 0;
  std::vector<Branch> branches_;  // The first are the roots, one for each open exit.
  std::vector<Word> common_;      // For each branch, the nodes that all nogoods below it have.
  std::vector<Release> releases_;
  std::vector<Hold> holds_;  // Each amount is the total held in the cycle before `until`.
  std::vector<Word> members_;
  std::vector<Index> stack_;
};

}  // namespace supersched::cycles
