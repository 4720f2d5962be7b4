// What follows the first two stages on an in-order pipeline.
#pragma once

#include <memory>

#include "supersched/cp/first_schedules.hpp"

namespace supersched::pipeline {

class Search {
 public:
  /// `refined` outlives it. Its problem may be pinned anew between calls, and what was proved under
  /// one set of pins serves the next.
  Search(const Refined& refined, const Settings& settings);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  ~Search();

  /// Runs until the incumbent is done or the budget is out.
  void improve(Incumbent& incumbent, Budget& budget);

 private:
  class Orders;

  const Refined* refined_;
  Settings settings_;
  std::unique_ptr<Orders> orders_;
};

}  // namespace supersched::pipeline
