#include "search/cycles/cycle_search.hpp"

#include <algorithm>
#include <optional>

#include "models/share.hpp"
#include "search/cycles/end_waste.hpp"
#include "search/tail_sharpener.hpp"

namespace supersched {
namespace {

/// Its tables grow with the square of the size, and it waits for a held unit one cycle at a time.
bool fits(const Problem& problem) {
  constexpr Index kMostNodes = 8192;
  constexpr std::size_t kMostTails = 1 << 21;
  constexpr Cycle kLongestOccupancy = 256;
  // Work is counted in capacity x cycles, in 32 bits.
  const bool countable =
      std::int64_t{std::ranges::max(problem.capacity)} * problem.horizon() < kNever;
  return countable && problem.size() <= kMostNodes &&
         problem.size() * problem.exits.size() <= kMostTails &&
         std::ranges::max(problem.kinds, {}, &Kind::occupancy).occupancy <= kLongestOccupancy;
}

class CycleSearch final : public Prover {
 public:
  CycleSearch(const BoundedProblem& bounded, const Settings& settings, Budget& budget)
      : bounded_(&bounded),
        start_(&bounded.problem),
        settings_(settings),
        heads_(bounded.heads),
        ranked_(bounded, budget),
        search_(ranked_, settings) {}

  Finding find_below(Cost cost, Slice slice) override {
    const Cost bound = start_->cost(heads_);
    if (bound >= cost) return {bound};
    const SearchStatus status = search_.find_below(root(), cost, slice);
    Finding finding{status == SearchStatus::kRefuted ? search_.proved() : bound};
    if (status == SearchStatus::kFound) {
      finding.schedule = start_->pins().cycles;
      search_.write_completion(finding.schedule);
    }
    return finding;
  }

  void start_from(const Problem& pinned) override { start_ = &pinned; }

  /// Both ways to strengthen the bound look back from a single exit.
  void strengthen(Slice slice) override {
    const Problem& problem = bounded_->problem;
    if (problem.exits.size() > 1) return;
    if (settings_.uses(kSharpening, problem)) {
      if (!sharpener_)
        sharpener_.emplace(ranked_, heads_, kFanOut, std::bind_front(&CycleSearch::ask_tail, this));
      sharpening_.spend(slice, [&](Slice part) { return sharpener_->run(part); });
    }
    if (settings_.uses(cycles::kEndWaste, problem)) {
      if (!end_waste_) end_waste_.emplace(*bounded_, ranked_, settings_.share(4), slice.budget());
      wasting_.spend(slice, [&](Slice part) { return end_waste_->run(part); });
    }
  }

  void raise_exit(Index k, Cycle cycle) override {
    const std::vector<Exit>& exits = start_->exits;
    for (Index later = k; later < count_of(exits); ++later) {
      Cycle& head = heads_[exits[later].node];
      head = std::max(head, cycle + bounded_->tails.to_exit(later)[exits[k].node]);
    }
  }

  [[nodiscard]] std::uint64_t nodes() const override { return search_.nodes(); }

 private:
  /// A node with one successor is no further from the exit than its edge and that one's tail say.
  static constexpr std::size_t kFanOut = 2;

  [[nodiscard]] cycles::Frontier root() const {
    cycles::Frontier frontier(ranked_, *start_);
    for (const Exit& exit : std::span(start_->exits).subspan(frontier.open_exit())) {
      frontier.delay(ranked_.rank_of(exit.node), heads_[exit.node]);
    }
    return frontier;
  }

  SearchStatus ask_tail(Index node, Cycle& tail, Cycle lookahead, Slice slice) {
    const Cost weight = ranked_.weight_from(0);
    const SearchStatus status =
        search_.find_below({ranked_, node}, weight * (tail + 1), slice, lookahead);
    if (status == SearchStatus::kRefuted) tail = cycles_to_pay(search_.proved(), weight);
    return status;
  }

  const BoundedProblem* bounded_;
  const Problem* start_;
  Settings settings_;
  std::vector<Cycle> heads_;
  RankedProblem ranked_;
  cycles::DepthFirst search_;
  std::optional<TailSharpener> sharpener_;
  std::optional<cycles::EndWasteFinder> end_waste_;
  Share sharpening_{50};
  Share wasting_{30};
};

}  // namespace

const Engine kCycleSearch{
    {.name = "cycle-search", .supports = {Rule::kPins}, .special_search = true},
    fits,
    make_prover<CycleSearch>};

}  // namespace supersched
