#include "search/orders/search.hpp"

#include <fmt/format.h>

#include "cp/windows/window_search.hpp"
#include "heuristics/list_scheduler.hpp"
#include "models/pipeline_order.hpp"
#include "search/orders/beam.hpp"
#include "search/orders/order_search.hpp"
#include "search/orders/tail_search.hpp"
#include "search/orders/write_back_rule.hpp"

namespace supersched::pipeline {
namespace {

constexpr auto kOrderSearch = "order search";
/// A depth-first search keeps a prefix for each node, and a beam one for each of its members.
constexpr std::size_t kMostNodeCopies = 1 << 22;
/// Each round of turns is three times as long as the one before, and its beam as wide.
constexpr std::size_t kFirstBeamWidth = 16;
constexpr std::uint64_t kFirstTurnForANode = 2000;
constexpr std::uint64_t kLongestTurn = std::uint64_t{1} << 40;  // In ticks.

void search_pipeline_windows(const Problem& pinned, const Refined& refined, Incumbent& incumbent,
                             Budget& budget) {
  windows::Context context{pinned, budget};
  windows::Rules rules;
  windows::Model model(context, refined.heads, incumbent.cost_limit());
  rules.post_latencies_and_cost(model, refined.tails);
  rules.post_resources(model);
  post_pipeline(rules, model);
  windows::search_windows(model, incumbent);
}

/// The compiler's own order is often the one to beat.
void offer_source_order(const Problem& problem, Incumbent& incumbent) {
  if (problem.has_pins || problem.from > 1) return;
  incumbent.offer(run_in_order(problem, problem.graph.order()), "source order");
}

}  // namespace

class Search::Orders {
 public:
  Orders(const Refined& refined, const Settings& settings, Budget& budget)
      : problem_(&refined.problem),
        ranked_(refined.problem, refined.heads, refined.tails, budget),
        facts_(refined.problem, ranked_),
        filter_(facts_, settings),
        relaxed_(facts_, settings.share(problem_->pipeline->picks ? 2 : 1)),
        tails_(ranked_, facts_, relaxed_),
        sharpens_(settings.uses(Technique::kSharpening)) {
    if (problem_->pipeline->picks) in_turn_.emplace(facts_, settings.share(2), &relaxed_);
  }

  void improve(const Problem& pinned, Incumbent& incumbent, Budget& budget) {
    problem_ = &pinned;
    const Prefix root = after_pins();
    const Slice all(budget, &incumbent.done_flag());
    const std::uint64_t size = problem_->size();
    std::size_t width = kFirstBeamWidth;
    for (std::uint64_t ticks = kFirstTurnForANode * size; !all.over(); ticks *= 3, width *= 3) {
      ticks = std::min(ticks, kLongestTurn);
      width = std::min(width, kMostNodeCopies / 4 / size);
      descend(root, incumbent, all.first(ticks));
      if (sharpens_) tails_.run(all.first(ticks));
      if (!incumbent.has_target()) ascend(root, incumbent, all.first(ticks / 2));
      if (all.over()) break;
      const BeamGoal goal{problem_->from, incumbent.cost_limit(), width};
      if (const auto rest = search_beam(facts_, filter_, root, goal, budget)) {
        offer(*rest, "beam", incumbent);
      }
    }
    if (incumbent.logs()) {
      incumbent.log(fmt::format("{}: {} nodes, {} with picks", kOrderSearch, relaxed_.nodes(),
                                in_turn_ ? in_turn_->nodes() : 0));
    }
  }

 private:
  [[nodiscard]] Prefix after_pins() const {
    std::vector<Word> all(ranked_.words());
    for (Index node = 0; node < problem_->size(); ++node) include(all, node);
    Prefix prefix(facts_, all);
    for (const Index i : problem_->pinned_order) {
      prefix.play({ranked_.rank_of(i), problem_->nodes[i].release}, Picks::kInTurn);
    }
    return prefix;
  }

  /// False if it stays undecided.
  bool ask(const Prefix& root, Cost below, Incumbent& incumbent, Slice slice) {
    OrderSearch& search = in_turn_ ? *in_turn_ : relaxed_;
    const Answer answer = search.find_below(root, problem_->from, below, slice);
    if (answer == Answer::kRefuted) incumbent.prove(search.proved(), kOrderSearch);
    if (answer == Answer::kFound) offer(search.completion(), kOrderSearch, incumbent);
    return answer != Answer::kUndecided;
  }

  void descend(const Prefix& root, Incumbent& incumbent, Slice slice) {
    while (!slice.over() && ask(root, incumbent.cost_limit(), incumbent, slice)) continue;
  }

  /// Asks for an order that meets the bound: the tighter the question, the more is pruned.
  void ascend(const Prefix& root, Incumbent& incumbent, Slice slice) {
    while (!slice.over() && ask(root, incumbent.lower_bound() + 1, incumbent, slice)) continue;
  }

  void offer(std::vector<Index> rest, std::string_view source, Incumbent& incumbent) const {
    for (Index& node : rest) node = ranked_.original_of(node);
    incumbent.offer(run_in_order(*problem_, rest), source);
  }

  const Problem* problem_;  // With the present pins.
  cycles::RankedProblem ranked_;
  Facts facts_;
  MoveFilter filter_;
  OrderSearch relaxed_;
  TailSearch tails_;
  bool sharpens_;
  std::optional<OrderSearch> in_turn_;
};

Search::Search(Refined refined, const Settings& settings)
    : refined_(std::move(refined)), settings_(settings) {}

Search::~Search() = default;

void Search::improve(const Problem& pinned, Incumbent& incumbent, Budget& budget) {
  if (ListState(pinned).stuck()) return incumbent.prove(kInfiniteCost, "pins");
  offer_source_order(pinned, incumbent);
  if (incumbent.done()) return;
  const std::size_t size = pinned.size();
  if (!settings_.uses(Technique::kCycleSearch) || size * size > kMostNodeCopies) {
    return search_pipeline_windows(pinned, refined_, incumbent, budget);
  }
  if (!orders_) orders_ = std::make_unique<Orders>(refined_, settings_, budget);
  orders_->improve(pinned, incumbent, budget);
}

}  // namespace supersched::pipeline
