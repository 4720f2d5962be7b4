// Balance scheduling (Meleis, Eichenberger and Baev), following Russell's section 3.1.2. Before
// each choice it works out what each exit needs, selects exits whose needs are compatible, and
// picks among the instructions that they need as speculative hedge does.
//
// Exits are offered a place heaviest first. Where one is left out, and the pairwise bound says
// that it is better to delay one that got in, the two change places and the selection is tried
// again. Only the heaviest open exits are weighed, which keeps the time quadratic.
#include <algorithm>
#include <memory>
#include <numeric>
#include <tuple>

#include "heuristics/priorities/balance/exit_bounds.hpp"
#include "heuristics/priorities/balance/selection.hpp"
#include "heuristics/priorities/exit_outlook.hpp"
#include "heuristics/priorities/priorities.hpp"

namespace supersched {
namespace {

constexpr std::size_t kExitsWeighed = 12;

class Balance {
 public:
  explicit Balance(const Problem& problem)
      : problem_(&problem),
        bounds_(problem),
        by_weight_(problem.exits.size()),
        needs_(problem.exits.size()),
        heads_(problem.size()) {
    std::iota(by_weight_.begin(), by_weight_.end(), 0);
    std::ranges::stable_sort(by_weight_, std::greater{},
                             [&](Index k) { return problem.exits[k].weight; });
  }

  Index choose(const ListState& state, std::span<const Index> candidates) {
    update_heads(state);
    update_needs(state);
    const std::vector<Index> wanted = best_selection(state, candidates);
    return best_by(wanted.empty() ? candidates : wanted,
                   [&](Index node) { return priority(state, node); });
  }

 private:
  /// One try at selecting exits.
  struct Attempt {
    std::vector<Index> wanted{};
    Weight rank = 0;  ///< The weight of the exits that are selected or rightly delayed.
    std::optional<std::pair<Index, Index>> swap{};  ///< Places in `open_` to exchange next.
  };

  void update_heads(const ListState& state) {
    for (const Index i : problem_->graph.order()) {
      if (state.cycles()[i] != kUnscheduled) {
        heads_[i] = state.cycles()[i];
        continue;
      }
      const Cycle head =
          problem_->graph.earliest_after(i, heads_, std::max(bounds_.heads()[i], state.now()));
      heads_[i] = head == state.now() && !state.resources().fits(i, head) ? head + 1 : head;
    }
  }

  void update_needs(const ListState& state) {
    open_.clear();
    for (const Index k : by_weight_) {
      if (open_.size() == kExitsWeighed) break;
      if (state.cycles()[problem_->exits[k].node] != kUnscheduled) {
        needs_[k].reset();
        continue;
      }
      if (!needs_[k]) needs_[k] = std::make_unique<ExitNeeds>(*problem_, k, bounds_.to_exit(k));
      needs_[k]->update(state, heads_);
      open_.push_back(needs_[k].get());
    }
  }

  std::vector<Index> best_selection(const ListState& state, std::span<const Index> candidates) {
    Attempt best = attempt(state, candidates);
    auto swap = best.swap;
    for (std::size_t tries = 1; swap && tries < open_.size(); ++tries) {
      std::swap(open_[swap->first], open_[swap->second]);
      Attempt next = attempt(state, candidates);
      swap = next.swap;
      if (next.rank > best.rank) best = std::move(next);
    }
    return std::move(best.wanted);
  }

  Attempt attempt(const ListState& state, std::span<const Index> candidates) {
    Attempt result;
    ExitSelection selection(state, candidates);
    std::vector<Index> selected;
    for (Index place = 0; place < count_of(open_); ++place) {
      const bool admitted = selection.admit(*open_[place]);
      if (admitted || std::ranges::any_of(selected, [&](Index s) { return yields(place, s); })) {
        result.rank += problem_->exits[open_[place]->position()].weight;
      } else if (!result.swap) {
        const auto rival =
            std::ranges::find_if(selected, [&](Index s) { return yields(s, place); });
        if (rival != selected.end()) result.swap.emplace(*rival, place);
      }
      if (admitted) selected.push_back(place);
    }
    result.wanted = selection.wanted();
    return result;
  }

  /// Whether the best trade-off between two open exits delays the first more than it is so far.
  bool yields(Index place, Index other) {
    const ExitNeeds& needs = *open_[place];
    return bounds_.traded_cycle(needs.position(), open_[other]->position()) > needs.due();
  }

  /// The exits that the node helps, and then how soon the first of them would miss it.
  [[nodiscard]] std::pair<Help, Cycle> priority(const ListState& state, Index node) const {
    Help help;
    Cycle late = kNever;
    for (const ExitNeeds* needs : open_) {
      late = std::min(late, needs->late(node));
      const auto relieves = [&](const Reservation& use) {
        return needs->relieves(node, use.resource);
      };
      if (needs->late(node) <= state.now() ||
          std::ranges::any_of(problem_->reservations_of(node), relieves)) {
        help.add(problem_->exits[needs->position()]);
      }
    }
    return {help, -late};
  }

  const Problem* problem_;
  ExitBounds bounds_;
  std::vector<Index> by_weight_;
  std::vector<std::unique_ptr<ExitNeeds>> needs_;  // For each exit, while it is weighed.
  std::vector<Cycle> heads_;
  std::vector<const ExitNeeds*> open_;  // In the order in which they are offered a place.
};

}  // namespace

Chooser balance_chooser(const Problem& problem) {
  return [balance = std::make_shared<Balance>(problem)](const ListState& state,
                                                        std::span<const Index> candidates) {
    return candidates.size() == 1 ? candidates.front() : balance->choose(state, candidates);
  };
}

}  // namespace supersched
