#include "heuristics/learned/network/retries.hpp"

namespace supersched {
namespace {

struct Doubt {
  Index step;  // This many decisions came before it.
  ListState state;
  Option choice;
  RunnerUp runner_up;
};

/// Compares a retry with the best schedule, with which it shares a beginning.
class Race {
 public:
  Race(const Schedule& best, const Doubt& doubt)
      : problem_(doubt.state.problem()),
        best_(best),
        ahead_until_(doubt.state.now() +
                     (doubt.choice ? problem_.kind_of(*doubt.choice).occupancy : 1)) {}

  void note_issue(Index node, Cycle cycle) {
    if (cycle >= best_[node]) return;
    const Cycle span = std::max(problem_.nodes[node].latency, problem_.kind_of(node).occupancy);
    ahead_until_ = std::max(ahead_until_, best_[node] + span);
  }

  /// A retry is lost when it has gained nothing at the exits so far, and the best schedule has by
  /// now finished all that the retry began sooner.
  [[nodiscard]] bool is_lost(const ListState& state) const {
    if (state.now() < ahead_until_) return false;
    Cost gain = 0;
    for (const auto [exit, weight] : problem_.exits) {
      const Cycle cycle = state.cycles()[exit];
      const Cycle hope = cycle == kUnscheduled ? std::max(state.now(), best_[exit]) : cycle;
      gain += Cost{weight} * (best_[exit] - hope);
    }
    return gain <= 0;
  }

 private:
  const Problem& problem_;
  const Schedule& best_;
  Cycle ahead_until_;
};

class Retrier {
 public:
  Retrier(const Problem& problem, SharedNetworks networks)
      : problem_(problem), retries_(networks->retries), adviser_(std::move(networks)) {}

  std::optional<Schedule> run() {
    std::optional<Schedule> best =
        list_schedule(ListState::guarded(problem_),
                      [&](const ListState& state) { return advise(state, doubts_); });
    for (int tries = 0; best && tries < retries_ && !doubts_.empty(); ++tries) {
      Doubt doubt = std::move(doubts_.back());
      doubts_.pop_back();
      retry(doubt, *best);
    }
    return best;
  }

 private:
  void keep(Doubt doubt, std::vector<Doubt>& doubts) const {
    const auto odds = [](const Doubt& d) { return d.runner_up.odds; };
    doubts.insert(std::ranges::lower_bound(doubts, odds(doubt), {}, odds), std::move(doubt));
    if (count_of(doubts) > retries_) doubts.erase(doubts.begin());
  }

  Option advise(const ListState& state, std::vector<Doubt>& doubts) {
    const Advice advice = adviser_(state, state.ready());
    if (advice.runner_up && retries_ > 0 && problem_.size() <= kLargestRevisited)
      keep({step_, state, advice.choice, *advice.runner_up}, doubts);
    ++step_;
    return advice.choice;
  }

  void retry(Doubt& doubt, Schedule& best) {
    Race race(best, doubt);
    ListState& state = doubt.state;
    std::vector<Doubt> new_doubts;
    step_ = doubt.step + 1;
    for (Option choice = doubt.runner_up.option;; choice = advise(state, new_doubts)) {
      const Cycle cycle = state.now();
      if (choice) race.note_issue(*choice, cycle);
      choice ? state.issue(*choice) : state.wait();
      if (!state.running()) break;
      if (state.now() > cycle && race.is_lost(state)) return;
    }
    if (state.stuck() || problem_.cost(state.cycles()) >= problem_.cost(best) ||
        !keeps_side_constraints(problem_, state.cycles())) {
      return;
    }
    best = std::move(state).take_cycles();
    std::erase_if(doubts_, [&](const Doubt& old) { return old.step >= doubt.step; });
    for (Doubt& found : new_doubts) keep(std::move(found), doubts_);
  }

  const Problem& problem_;
  Index retries_;
  Adviser adviser_;
  std::vector<Doubt> doubts_;  // They lie on the way to the best schedule, the gravest last.
  Index step_ = 0;
};

}  // namespace

std::optional<Schedule> schedule_with_retries(const Problem& problem, SharedNetworks networks) {
  return Retrier(problem, std::move(networks)).run();
}

}  // namespace supersched
