#include "search/registers/register_search.hpp"

#include <algorithm>
#include <utility>

#include "models/live_ranges.hpp"
#include "models/option_search.hpp"
#include "search/cycles/cycle_search.hpp"
#include "search/open_exit_bounds.hpp"
#include "search/registers/frontier_table.hpp"

namespace supersched {
namespace registers {
namespace {

/// It recurses for each node and each empty cycle, and gives up before the stack could overflow.
constexpr Index kDeepestRecursion = 2000;

bool fits(const Problem& problem) {
  return problem.size() <= kDeepestRecursion / 2 && kCycleSearch.fits(problem);
}

RankedProblem ranked_without_values(BoundedProblem bounded, Budget& budget) {
  bounded.problem.rules.set(Rule::kRegisters, false);
  return {bounded, budget};
}

class RegisterSearch final : public Prover {
 public:
  RegisterSearch(const BoundedProblem& bounded, const Settings& settings, Budget& budget)
      : start_(&bounded.problem),
        values_(bounded.problem.values),
        heads_(bounded.heads),
        ranked_(ranked_without_values(bounded, budget)),
        bounds_(ranked_),
        table_(ranked_, settings.memory_bytes),
        counter_(*values_, ranked_.size()),
        possible_(ranked_.words()) {}

  Finding find_below(Cost cost, Slice slice) override {
    const Cost known = start_->cost(heads_);
    if (known >= cost) return {known};
    limit_ = cost;
    slice_ = &slice;
    status_ = SearchStatus::kRefuted;
    cycles_ = start_->pins().cycles;
    Cost bound = kInfiniteCost;
    if (const std::optional<std::size_t> first = issue_pins()) {
      Frontier root(ranked_, *start_);
      for (const Exit& exit : std::span(start_->exits).subspan(root.open_exit()))
        root.delay(ranked_.rank_of(exit.node), heads_[exit.node]);
      bound = extend({&root, *first, 0}, root, 0);
    }
    while (!issued_.empty()) take_back();
    if (status_ == SearchStatus::kFound) return {known, cycles_};
    return {status_ == SearchStatus::kRefuted ? bound : known};
  }

  void start_from(const Problem& pinned) override { start_ = &pinned; }

  [[nodiscard]] std::uint64_t nodes() const override { return nodes_; }

 private:
  /// One cycle's move, while it is being chosen.
  struct Move {
    const Frontier* start;
    std::size_t first_issued;
    std::size_t first_skipped;
  };

  void issue(Index original) { counter_.issue(issued_.emplace_back(original)); }
  void take_back() {
    counter_.take_back(issued_.back());
    issued_.pop_back();
  }

  /// Whether the cycle that issued the nodes from `first` on is within the limits.
  [[nodiscard]] bool keeps_limits(std::size_t first) const {
    return std::ranges::equal(counter_.pressure(std::span(issued_).subspan(first)), values_->limits,
                              std::less_equal{});
  }

  /// Gives the place in `issued_` at which the first free cycle begins, or nothing if the values
  /// from before it break a limit.
  std::optional<std::size_t> issue_pins() {
    PerFile room = values_->limits;
    for (const LiveRange& range : values_->ranges) {
      if (range.def == kNoNode && --room[range.file] < 0) return std::nullopt;
    }
    std::vector<Issue> pins;
    for (Index i = 0; i < count_of(cycles_); ++i) {
      if (cycles_[i] != kUnscheduled) pins.push_back({cycles_[i], ranked_.rank_of(i)});
    }
    std::ranges::sort(pins);  // Within a cycle, ranks put a def before its uses.
    std::size_t first = 0;
    for (std::size_t k = 0; k < pins.size(); ++k) {
      issue(ranked_.original_of(pins[k].node));
      if (pins[k].cycle == start_->from ||
          (k + 1 < pins.size() && pins[k + 1].cycle == pins[k].cycle))
        continue;
      if (!keeps_limits(std::exchange(first, k + 1))) return std::nullopt;
    }
    return first;
  }

  /// These three give a bound on the schedules that go on from the frontier. It is at least the
  /// limit, unless they stop the search by setting its status.
  Cost open_cycle(const Frontier& frontier) {
    if (const Cost known = table_.bound(frontier, limit_, ticks_); known >= limit_) return known;
    const std::uint64_t nodes_before = nodes_;
    const Cost bound = extend({&frontier, issued_.size(), skipped_.size()}, frontier, 0);
    if (status_ == SearchStatus::kRefuted && nodes_ > nodes_before) table_.add(frontier, bound);
    return bound;
  }

  /// Decides on the ready nodes from rank `from` on. One that becomes ready has a higher rank.
  Cost extend(const Move& move, Frontier frontier, Index from) {
    constexpr std::uint64_t kTicksPerDecision = 50;
    const cycles::Room room = frontier.room();
    const std::size_t skipped_before = skipped_.size();
    Cost least = kInfiniteCost;
    ++depth_;
    for (Index node = from; status_ == SearchStatus::kRefuted; ++node, ++nodes_) {
      slice_->budget().charge(kTicksPerDecision + std::exchange(ticks_, 0));
      if (slice_->over() || depth_ > kDeepestRecursion) {
        status_ = SearchStatus::kUndecided;
        break;
      }
      if (const Cost bound = frontier.paid() + bounds_.compute(frontier, ticks_); bound >= limit_) {
        least = std::min(least, bound);
        break;
      }
      if (!can_free_enough(frontier, room, node)) break;
      node = first_from(frontier.ready(), node);
      while (node != kNoNode && !room.fits(node)) node = first_from(frontier.ready(), node + 1);
      if (node == kNoNode) {
        least = std::min(least, close_cycle(move, frontier, room));
        break;
      }
      Frontier next = frontier;
      next.issue(node);
      issue(ranked_.original_of(node));
      cycles_[issued_.back()] = frontier.now();
      least = std::min(least, extend(move, std::move(next), node + 1));
      take_back();
      frontier.delay(node, frontier.now() + 1);
      skipped_.push_back(node);
    }
    --depth_;
    skipped_.resize(skipped_before);
    return least;
  }

  Cost close_cycle(const Move& move, Frontier& frontier, const cycles::Room& room) {
    if (!keeps_limits(move.first_issued)) return kInfiniteCost;
    if (frontier.finished()) {
      status_ = SearchStatus::kFound;
      return frontier.paid();
    }
    for (const Index node : std::span(skipped_).subspan(move.first_skipped)) {
      if (room.fits(node) && is_harmless(node, move)) return kInfiniteCost;
    }
    const bool idle = issued_.size() == move.first_issued;
    if (idle) frontier = *move.start;
    if (idle && frontier.delayed().empty() && frontier.holds().empty()) return kInfiniteCost;
    frontier.advance(idle);
    return open_cycle(frontier);
  }

  bool is_harmless(Index node, const Move& move) {
    const Index original = ranked_.original_of(node);
    if (ranked_.problem().kind_of(node).occupancy > 1) return false;
    for (Index f = 0; f < values_->file_count(); ++f) {
      if (values_->is_limited(f) && counter_.growth(original, f) > 0) return false;
    }
    issue(original);
    const bool harmless = keeps_limits(move.first_issued);
    take_back();
    return harmless;
  }

  /// Within a cycle, one node may take a register that a later one frees. False if too few of those
  /// from rank `from` on could.
  bool can_free_enough(const Frontier& frontier, const cycles::Room& room, Index from) {
    if (std::ranges::equal(counter_.live(), values_->limits, std::less_equal{})) return true;
    std::ranges::copy(frontier.ready(), possible_.begin());
    for (Index node = first_from(possible_, 0); node != kNoNode;
         node = first_from(possible_, node + 1)) {
      ticks_ += 10;
      if (node < from || !room.fits(node) || frontier.release(node) > frontier.now()) {
        exclude(possible_, node);
        continue;
      }
      for (const Arc& arc : ranked_.problem().graph.successors(node)) {
        if (arc.latency == 0) include(possible_, arc.node);
      }
    }
    const auto may_die = [&](const LiveRange& range) {
      return !range.live_out && std::ranges::all_of(values_->uses_of(range), [&](Index use) {
        return contains(possible_, ranked_.rank_of(use)) ||
               !contains(frontier.remaining(), ranked_.rank_of(use));
      });
    };
    PerFile live = counter_.live();
    for_each_member(possible_, [&](Index node) {
      PerFile growth(live.size());
      for (const Index v : counter_.defined_by(ranked_.original_of(node)))
        ++growth[counter_.file_of(v)];
      for (const Index v : counter_.used_by(ranked_.original_of(node)))
        growth[counter_.file_of(v)] -= may_die(values_->ranges[v]) ? 1 : 0;
      for (std::size_t f = 0; f < live.size(); ++f) live[f] += std::min(growth[f], 0);
    });
    return std::ranges::equal(live, values_->limits, std::less_equal{});
  }

  const Problem* start_;
  std::shared_ptr<const LiveRanges> values_;
  std::vector<Cycle> heads_;
  RankedProblem ranked_;
  OpenExitBounds<Frontier> bounds_;
  FrontierTable table_;
  LiveCounter counter_;
  std::vector<Word> possible_;  // The nodes that may yet issue in this cycle.

  Cost limit_ = 0;
  Index depth_ = 0;
  const Slice* slice_ = nullptr;
  SearchStatus status_ = SearchStatus::kRefuted;
  Schedule cycles_;             // By original node.
  std::vector<Index> issued_;   // These are original nodes, in order of issue.
  std::vector<Index> skipped_;  // These are ranks: each could have issued in its move's cycle.
  std::uint64_t ticks_ = 0;     // Work that is yet to be charged.
  std::uint64_t nodes_ = 0;
};

}  // namespace
}  // namespace registers

const Engine kRegisterSearch{{.name = "register-search",
                              .supports = {Rule::kPins, Rule::kRegisters},
                              .needs = {Rule::kRegisters},
                              .special_search = true},
                             registers::fits,
                             make_prover<registers::RegisterSearch>};

}  // namespace supersched
