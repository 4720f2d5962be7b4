// What follows the first two stages on an in-order pipeline.
#pragma once

#include <memory>

#include "cp/first_schedules.hpp"

namespace supersched::pipeline {

class Search {
 public:
  Search(Refined refined, const Settings& settings);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  ~Search();

  /// Runs until the incumbent is done or the budget is out. `pinned` is the refined problem, or
  /// that with further pins. What is proved under one set of pins serves the next.
  void improve(const Problem& pinned, Incumbent& incumbent, Budget& budget);

 private:
  class Orders;

  Refined refined_;
  Settings settings_;
  std::unique_ptr<Orders> orders_;
};

}  // namespace supersched::pipeline
