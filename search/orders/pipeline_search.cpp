#include "search/orders/pipeline_search.hpp"

#include <algorithm>
#include <optional>

#include "models/pipeline_order.hpp"
#include "models/share.hpp"
#include "search/orders/beam.hpp"
#include "search/orders/order_search.hpp"
#include "search/tail_sharpener.hpp"

namespace supersched {

namespace orders {
namespace {

/// A depth-first search keeps a prefix for each node, and a beam one for each of its members.
constexpr std::size_t kMostNodeCopies = 1 << 22;

bool fits(const Problem& problem) {
  return problem.nodes.size() * problem.nodes.size() <= kMostNodeCopies;
}

/// What the exact search and the beam share: the prefix at the pins, and tails that grow.
class PrefixProver : public Prover {
 public:
  PrefixProver(const BoundedProblem& bounded, const Settings& settings, Budget& budget)
      : start_(&bounded.problem),
        ranked_(bounded, budget),
        facts_(ranked_),
        relaxed_(facts_, settings.share(2)) {
    if (settings.uses(kSharpening, bounded.problem)) {
      sharpener_.emplace(ranked_, bounded.heads, 1, std::bind_front(&PrefixProver::ask_tail, this));
    }
  }

  void start_from(const Problem& pinned) override { start_ = &pinned; }

  void strengthen(Slice slice) override {
    if (sharpener_) sharpening_.spend(slice, [&](Slice part) { return sharpener_->run(part); });
  }

  [[nodiscard]] std::uint64_t nodes() const override { return relaxed_.nodes(); }

 protected:
  [[nodiscard]] Prefix root() const {
    std::vector<Word> all(ranked_.words());
    for (Index node = 0; node < ranked_.size(); ++node) include(all, node);
    Prefix prefix(facts_, all);
    for (const Index i : start_->pinned_order) {
      prefix.play({ranked_.rank_of(i), start_->nodes[i].release}, Picks::kInTurn);
    }
    return prefix;
  }

  [[nodiscard]] Schedule schedule_of(std::vector<Index> completion) const {
    for (Index& node : completion) node = ranked_.original_of(node);
    return run_in_order(*start_, completion);
  }

  const Problem* start_;
  RankedProblem ranked_;
  Facts facts_;
  OrderSearch relaxed_;  // In this search nobody picks units.

 private:
  SearchStatus ask_tail(Index node, Cycle& tail, Cycle /*lookahead*/, Slice slice) {
    const Index last = ranked_.exit_count() - 1;
    const Cost weight = ranked_.weight_from(last);
    if (!facts_.problem.is_real(node) || weight == 0) return SearchStatus::kFound;
    const Prefix alone(facts_, ranked_.closure(node));
    if (alone.open_exit() != last) return SearchStatus::kFound;
    // The node issues in cycle 1.
    const SearchStatus status = relaxed_.find_below(alone, 1, weight * (tail + 2), slice);
    if (status == SearchStatus::kRefuted) tail = cycles_to_pay(relaxed_.proved(), weight) - 1;
    return status;
  }

  std::optional<TailSharpener> sharpener_;
  Share sharpening_{70};
};

class ExactProver final : public PrefixProver {
 public:
  ExactProver(const BoundedProblem& bounded, const Settings& settings, Budget& budget)
      : PrefixProver(bounded, settings, budget) {
    if (facts_.problem.pipeline->picks) in_turn_.emplace(facts_, settings.share(2), &relaxed_);
  }

  Finding find_below(Cost cost, Slice slice) override {
    OrderSearch& search = in_turn_ ? *in_turn_ : relaxed_;
    const SearchStatus status = search.find_below(root(), start_->from, cost, slice);
    if (status == SearchStatus::kFound) return {.schedule = schedule_of(search.completion())};
    return {status == SearchStatus::kRefuted ? search.proved() : 0};
  }

 private:
  std::optional<OrderSearch> in_turn_;
};

class BeamProver final : public PrefixProver {
 public:
  BeamProver(const BoundedProblem& bounded, const Settings& settings, Budget& budget)
      : PrefixProver(bounded, settings, budget), filter_(facts_, settings) {}

  Finding find_below(Cost cost, Slice slice) override {
    // One member of a beam takes about this many ticks to gain one instruction.
    constexpr std::size_t kTicksPerStep = 400;
    const std::size_t size = ranked_.size();
    const std::size_t width = std::min(slice.left() / kTicksPerStep, kMostNodeCopies / 4) / size;
    if (width == 0) return {};
    const auto rest =
        search_beam(facts_, filter_, root(), {start_->from, cost, width}, slice.budget());
    return {.schedule = rest ? schedule_of(*rest) : Schedule{}};
  }

 private:
  MoveFilter filter_;
};

}  // namespace
}  // namespace orders

const Engine kOrderSearch{{"order-search", {Rule::kPins, Rule::kPipeline}, {Rule::kPipeline}, true},
                          orders::fits,
                          make_prover<orders::ExactProver>};

const Engine kBeamSearch{{"beam", {Rule::kPins, Rule::kPipeline}, {Rule::kPipeline}, true},
                         orders::fits,
                         make_prover<orders::BeamProver>};

}  // namespace supersched
