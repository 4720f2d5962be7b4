// The exact search on a pipeline: depth first, one instruction of the order at a time.
//
// Dominance holds only where nobody picks units. So where the pipeline does pick, one search tries
// every move under the real rules, and asks a second, in which groups only count, whether the
// prefix is hopeless even so.
#pragma once

#include <deque>
#include <vector>

#include "models/slice.hpp"
#include "search/orders/move_filter.hpp"
#include "search/orders/prefix_table.hpp"

namespace supersched::orders {

class OrderSearch {
 public:
  /// With `relaxed`, which outlives it, it follows the picks in turn; without, nobody picks.
  OrderSearch(const Facts& facts, const Settings& settings, OrderSearch* relaxed = nullptr);

  /// Is there a completion of `root` that costs less than `cost`, and whose first move is in `from`
  /// or later? It stops undecided when the slice is over; what it learned serves any later call.
  SearchStatus find_below(const Prefix& root, Cycle from, Cost cost, Slice slice);

  /// After kFound: the rest of the order.
  [[nodiscard]] std::vector<Index> completion() const;
  /// After kRefuted: the proved bound, at least the cost asked for. After kFound: the cost found.
  [[nodiscard]] Cost proved() const { return proved_; }
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }

 private:
  struct Level {
    Prefix prefix;
    std::vector<Move> moves{};
    std::size_t tried = 0;
    Cost least = 0;  // The least bound among the moves tried.
  };

  Level& enter(std::size_t depth, const Prefix& prefix);
  SearchStatus examine(const Prefix& prefix, Cost cost, Slice slice);
  void list_moves(Level& level, Cycle from, std::uint64_t& ticks);
  bool backtrack(bool keep_root, std::uint64_t& ticks);
  void audit(const Prefix& prefix, std::string_view technique) const;

  const Facts* facts_;
  OrderSearch* relaxed_;
  Picks picks_;
  bool remembers_;
  PrefixBound bound_;
  PrefixTable table_;
  MoveFilter filter_;
  std::deque<Level> levels_;
  std::size_t depth_ = 0;
  Cost proved_ = 0;
  std::uint64_t nodes_ = 0;
};

}  // namespace supersched::orders
