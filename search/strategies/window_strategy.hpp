// The search on windows, as one strategy among others. Fixing the heaviest exit first gives every
// node a deadline, which settles the trade-offs between exits that the cycle search finds late.
#pragma once

#include <memory>

#include "search/strategies/strategy.hpp"

namespace supersched {

class WindowStrategy : public Strategy {
 public:
  WindowStrategy(const Refined& refined, Incumbent& incumbent, const Settings& settings);
  ~WindowStrategy() override;

  bool run(Slice slice) override;
  [[nodiscard]] std::string summary() const override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace supersched
