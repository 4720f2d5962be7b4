#pragma once

#include <vector>

#include "models/live_ranges.hpp"

namespace supersched {

/// How many values of each limited file are live in each cycle, while nodes are given cycles in any
/// order. A value counts as live for ever until its def and all its uses have one.
class RegisterTable {
 public:
  RegisterTable(const LiveRanges& values, Index nodes);

  void clear();

  /// The first cycle from `cycle` on in which the node's values find registers for as long as they
  /// may need them. If none does, it gives the last cycle in use, where a later node may free one.
  [[nodiscard]] Cycle first_fit(Index node, Cycle cycle) const;
  void reserve(Index node, Cycle cycle);

 private:
  struct Progress {
    Index nodes_left;  // Of its def and its uses. Being live out counts as one.
    Cycle end;         // It is live at least until this cycle.
  };

  /// The last cell stands for all later cycles too.
  using Row = std::vector<int>;

  [[nodiscard]] int change(Index node, Index file, Cycle issue, Cycle cycle) const;
  void add_from(Index value, Cycle cycle, int count);

  const LiveRanges* values_;
  LiveCounter lists_;
  std::vector<Progress> progress_;
  std::vector<Row> live_;  // For each file.
  Cycle last_issue_ = 0;
};

}  // namespace supersched
