// One decision of the `learned` heuristic. Each stage runs only if those before leave it open:
//
// 1. shortlist.hpp picks up to four options.
// 2. A rehearsal shows one of them to be flawless.
// 3. A network takes a glance, and is sure of one.
// 4. Another takes a close look, with the relaxations and more rehearsals. The mean of the two
//    networks' scores decides.
#pragma once

#include "heuristics/heuristic.hpp"
#include "heuristics/learned/network/network.hpp"
#include "heuristics/learned/network/shortlist.hpp"

namespace supersched {

/// An option that lost to one of which the network was not sure.
struct RunnerUp {
  Option option;
  float odds;  ///< This estimates the log of the odds that only it is optimal.
};

struct Advice {
  Option choice;
  std::optional<RunnerUp> runner_up{};
};

/// It serves one problem, and its advice depends on the state alone.
class Adviser {
 public:
  explicit Adviser(SharedNetworks networks) : networks_(std::move(networks)) {}

  /// `candidates` is a non-empty part of the ready list.
  Advice operator()(const ListState& state, std::span<const Index> candidates);

 private:
  Advice weigh(const ListState& state, const Shortlist& shortlist);

  SharedNetworks networks_;
  Shortlister shortlister_;
};

/// Follows the advice.
Chooser network_chooser(SharedNetworks networks);

}  // namespace supersched
