// Sweany and Beaty, section 3. An order need not follow the edges. Its instructions are placed in
// turn until one has no cycle left, and the rest are then charged as if they ran one after another.
//
// The paper leaves these choices, and we read them so:
// - An instruction's "appropriate" cycle is the first free one that the instructions placed so far
//   allow, by the longest paths from and to them.
// - The annealer is Ingber's ASA, which works on numbers. Each instruction has a key from 0 to 1,
//   and the order is that of the keys. We use ASA's steps and cooling with its default settings,
//   and leave out its reannealing, which needs the slopes of a cost that here has only steps.
// - The paper has basic blocks only. With several exits, a failure charges all of them in full.
// - Where its table says "same", no order could be placed, and the list schedule stands.
#include "heuristics/sweany_beaty.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bounds/critical_path.hpp"
#include "heuristics/annealing.hpp"
#include "heuristics/metropolis.hpp"
#include "heuristics/placer.hpp"
#include "heuristics/priorities/priorities.hpp"

namespace supersched {
namespace {

/// ASA's temperatures fall to this share of their first value in this many steps.
constexpr double kTemperatureRatio = 1e-5;
constexpr double kStepsToThatRatio = 100;
/// The search ends after this many fruitless orders for each pair of instructions.
constexpr std::int64_t kEnoughOrdersPerPair = 200;
/// Moving a key takes a power, and sorting it some comparisons.
constexpr std::uint64_t kTicksPerKey = 16;

/// The operation-driven scheduler for orders that need not follow the edges. It keeps each node's
/// window, which holds the cycles that the placed nodes leave it.
class WindowPlacer {
 public:
  /// The pins fit together.
  WindowPlacer(const Problem& problem, Budget& budget)
      : problem_(&problem),
        budget_(&budget),
        first_cycles_(earliest_cycles(problem)),
        last_cycles_(latest_cycles(problem)),
        resources_(problem),
        position_(problem.size()) {
    for (Index p = 0; p < problem.size(); ++p) position_[problem.graph.order()[p]] = p;
  }

  /// Gives the number of instructions that it placed before one failed, or the budget ran out.
  Index place(std::span<const Index> order) {
    cycles_ = first_cycles_;
    deadlines_ = last_cycles_;
    budget_->charge(problem_->horizon());
    if (problem_->has(Rule::kPipeline)) return issue(order);
    resources_.clear();
    for (const Index node : order) {
      if (problem_->nodes[node].pinned) resources_.reserve(node, cycles_[node]);
    }
    Index placed = 0;
    while (placed < count_of(order) && take_first_cycle(order[placed])) ++placed;
    return placed;
  }

  /// It is a schedule once every instruction is placed.
  [[nodiscard]] const Schedule& cycles() const { return cycles_; }

 private:
  bool take_first_cycle(Index node) {
    if (problem_->nodes[node].pinned) return true;
    const Cycle cycle = resources_.first_fit(node, cycles_[node]);
    budget_->charge(cycle - cycles_[node]);
    if (cycle > deadlines_[node] || budget_->exhausted()) return false;
    resources_.reserve(node, cycle);
    narrow<1>(node, cycle, cycles_);
    narrow<-1>(node, cycle, deadlines_);
    return true;
  }

  /// Moves one end of a node's window to `cycle`, and those of the nodes beyond it as far as their
  /// edges ask. It sweeps the graph's order only as far as a window has moved.
  template <int kDirection>
  void narrow(Index node, Cycle cycle, Schedule& ends) {
    if (std::exchange(ends[node], cycle) == cycle) return;
    const Graph& graph = problem_->graph;
    for (Index p = position_[node], furthest = p; kDirection * (furthest - p) >= 0;
         p += kDirection) {
      const Index from = graph.order()[p];
      const auto arcs = kDirection > 0 ? graph.successors(from) : graph.predecessors(from);
      budget_->charge(1 + arcs.size());
      for (const auto [to, latency] : arcs) {
        const Cycle end = ends[from] + kDirection * latency;
        if (kDirection * (end - ends[to]) <= 0) continue;
        ends[to] = end;
        if (kDirection * (position_[to] - furthest) > 0) furthest = position_[to];
      }
    }
  }

  /// On a pipeline the order is the schedule, so an instruction fails if it comes before one that
  /// it waits for.
  Index issue(std::span<const Index> order) {
    PipelineRun run(*problem_);
    std::vector<char> issued(problem_->size());
    const auto has_issued = [&](const Arc& arc) { return issued[arc.node] != 0; };
    Index placed = 0;
    for (const Index node : order) {
      if (!std::ranges::all_of(problem_->graph.predecessors(node), has_issued) || !run.place(node))
        break;
      issued[node] = 1;
      ++placed;
    }
    if (placed == count_of(order) && placed < problem_->size()) run.place(problem_->last_exit());
    cycles_ = run.cycles();
    return placed;
  }

  const Problem* problem_;
  Budget* budget_;
  Schedule first_cycles_;
  Schedule last_cycles_;
  ResourceTable resources_;
  std::vector<Index> position_;  // Of each node, in the graph's order.
  Schedule cycles_;              // The start of each window.
  Schedule deadlines_;           // The end of each window.
};

class KeyAnnealer {
 public:
  KeyAnnealer(const Problem& problem, std::uint64_t seed, Budget& budget)
      : problem_(&problem),
        budget_(&budget),
        random_(seed),
        placer_(problem, budget),
        order_(problem.instruction_count) {
    std::iota(order_.begin(), order_.end(), 0);
  }

  /// Gives the best schedule that it met, and stops early if that costs only `bound`.
  std::optional<Schedule> run(Cost bound) && {
    std::vector<double> keys(order_.size());
    for (double& key : keys) key = open_fraction(random_);
    double value = evaluate(keys);
    const double first_value = value;
    const std::int64_t enough = kEnoughOrdersPerPair * std::ssize(keys) * std::ssize(keys);
    std::vector<double> trial(keys.size());
    for (std::int64_t tried = 0, accepted = 0;
         best_cost_ > bound && fruitless_ < enough && !budget_->exhausted(); ++tried) {
      const double temperature = temperature_after(tried);
      std::ranges::transform(keys, trial.begin(),
                             [&](double key) { return moved(key, temperature); });
      const double trial_value = evaluate(trial);
      if (!accepts_rise(trial_value - value, first_value * temperature_after(accepted), random_))
        continue;
      keys.swap(trial);
      value = trial_value;
      ++accepted;
    }
    return std::move(best_);
  }

 private:
  /// With D keys it falls from 1 as exp(-c steps^(1/D)).
  [[nodiscard]] double temperature_after(std::int64_t steps) const {
    const double root = 1 / static_cast<double>(order_.size());
    const double exponent = std::pow(static_cast<double>(steps) / kStepsToThatRatio, root);
    return std::max(std::pow(kTemperatureRatio, exponent), 0x1p-53);
  }

  /// ASA's step, whose size is about as likely in each decade from the temperature up to 1.
  double moved(double key, double temperature) {
    for (;;) {
      const double share = 2 * open_fraction(random_) - 1;
      const double size = temperature * (std::pow(1 + 1 / temperature, std::abs(share)) - 1);
      const double next = key + std::copysign(size, share);
      if (next >= 0 && next <= 1) return next;
    }
  }

  /// The paper's evaluation of the keys' order, in cycles. It also keeps the best schedule.
  double evaluate(std::span<const double> keys) {
    budget_->charge(kTicksPerKey * keys.size());
    std::ranges::sort(order_, {}, [&](Index node) { return std::pair(keys[node], node); });
    const Index placed = placer_.place(order_);
    const Schedule& cycles = placer_.cycles();
    double value = 0;
    if (placed < count_of(order_) || !keeps_side_constraints(*problem_, cycles)) {
      value = worst_case_length(placed);
    } else {
      const Cost cost = problem_->cost(cycles);
      value = problem_->in_cycles(cost);
      if (cost < best_cost_) std::tie(best_, best_cost_, fruitless_) = std::tuple(cycles, cost, 0);
    }
    fruitless_ = value < least_value_ ? 0 : fruitless_ + 1;
    least_value_ = std::min(least_value_, value);
    return value;
  }

  /// The cycles that the placed instructions take, plus those of the rest one after another.
  [[nodiscard]] Cycle worst_case_length(Index placed) const {
    Cycle length = 0;
    for (const Index node : std::span(order_).first(placed))
      length = std::max(length, placer_.cycles()[node] + problem_->kind_of(node).occupancy);
    for (const Index node : std::span(order_).subspan(placed)) {
      Cycle span = problem_->kind_of(node).occupancy;
      for (const Arc& arc : problem_->graph.successors(node)) span = std::max(span, arc.latency);
      length += span;
    }
    return length;
  }

  const Problem* problem_;
  Budget* budget_;
  std::mt19937_64 random_;
  WindowPlacer placer_;
  std::vector<Index> order_;
  std::optional<Schedule> best_;
  Cost best_cost_ = kInfiniteCost;
  double least_value_ = std::numeric_limits<double>::infinity();
  std::int64_t fruitless_ = 0;  // So many orders in a row have gained nothing.
};

}  // namespace

std::optional<Schedule> anneal_from_random_order(const Problem& problem,
                                                 const HeuristicOptions& options) {
  Budget budget(options.limits);
  std::optional<Schedule> listed = run_heuristic({.chooser = critical_path_chooser}, problem);
  if (!listed || budget.out_of_time()) return listed;
  std::optional<Schedule> found =
      KeyAnnealer(problem, options.seed, budget).run(cost_to_stop_at(problem, options));
  return found ? found : listed;
}

}  // namespace supersched
