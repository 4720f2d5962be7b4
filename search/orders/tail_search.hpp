// Lengthens the tails to the last exit, by search.
//
// Where nobody picks units, leaving instructions out delays no other. So the best order of a node
// and its descendants alone, from an idle pipeline, bounds the distance from that node to the exit.
// This puts the stalls of in-order write-back, which no count of work can see, into the bound.
#pragma once

#include <vector>

#include "search/orders/order_search.hpp"

namespace supersched::pipeline {

class TailSearch {
 public:
  /// `facts` are of `ranked`, and nobody picks in `search`.
  TailSearch(cycles::RankedProblem& ranked, const Facts& facts, OrderSearch& search)
      : ranked_(&ranked), facts_(&facts), search_(&search), exact_(ranked.size()) {}

  /// From the exit backwards, so that each search can lean on the tails after it.
  void run(Slice slice);

 private:
  void lengthen(Index node, Slice slice);

  cycles::RankedProblem* ranked_;
  const Facts* facts_;
  OrderSearch* search_;
  std::vector<char> exact_;
};

}  // namespace supersched::pipeline
