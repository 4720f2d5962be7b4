#include "cp/model_search.hpp"

#include <gecode/search.hh>

#include "cp/model.hpp"

namespace supersched {

namespace cp {
namespace {

/// The engine consults it before each node.
class SliceStop : public Gecode::Search::Stop {
 public:
  explicit SliceStop(Context& context) : context_(&context) {}

  bool stop(const Gecode::Search::Statistics& /*statistics*/,
            const Gecode::Search::Options& /*options*/) override {
    Model::charge_node(*context_);
    return context_->slice->over();
  }

 private:
  Context* context_;
};

class ModelSearch final : public Prover {
 public:
  ModelSearch(const BoundedProblem& bounded, const Settings& settings, Budget& /*budget*/)
      : context_{&bounded.problem, bounded.tails, bounded.heads, settings} {}

  ModelSearch(const BoundedProblem& bounded, SearchLog& log)
      : context_{&bounded.problem, bounded.tails, bounded.heads, {}, &log} {}

  Finding find_below(Cost cost, Slice slice) override {
    context_.bound = std::max(context_.bound, context_.problem->cost(context_.heads));
    if (context_.bound >= cost) return {context_.bound};
    context_.slice = &slice;
    // After a solution the engine goes on below its cost, which is branch and bound.
    if (!engine_ || cost != limit_) start(cost);
    if (!engine_) return {context_.bound = slice.budget().exhausted() ? context_.bound : cost};
    const std::unique_ptr<Model> solution(engine_->next());
    if (solution) {
      limit_ = solution->least_cost();
      return {context_.bound, solution->first_cycles()};
    }
    if (slice.budget().exhausted()) {
      engine_.reset();
    } else if (!engine_->stopped()) {
      context_.bound = cost;
    }
    return {context_.bound};
  }

  void start_from(const Problem& pinned) override {
    engine_.reset();
    context_.problem = &pinned;
    context_.placer.reset();
    context_.bound = 0;
    context_.nogoods = {};
  }

  void raise_exit(Index k, Cycle cycle) override {
    Cycle& head = context_.heads[context_.problem->exits[k].node];
    if (cycle > head) engine_.reset();
    head = std::max(head, cycle);
  }

  [[nodiscard]] std::uint64_t nodes() const override { return context_.nodes; }

 private:
  void start(Cost limit) {
    // Along one path, at most about this many variables are kept in clones.
    constexpr std::size_t kStoredVariables = 200'000;
    // The first restart comes after this many failures, and each later one after this factor more.
    constexpr unsigned kFirstCutoff = 32;
    constexpr double kCutoffGrowth = 1.25;

    engine_.reset();
    auto root = std::make_unique<Model>(context_, limit_ = limit);
    // Gecode 6.2's restart engine leaks its cutoff and its stop object if the root fails.
    if (root->status() == Gecode::SS_FAILED) return;
    Gecode::Search::Options options;
    options.clone = false;
    options.c_d = 1 + context_.heads.size() * context_.heads.size() / kStoredVariables;
    options.stop = &stop_;
    options.cutoff = Gecode::Search::Cutoff::geometric(kFirstCutoff, kCutoffGrowth);
    options.nogoods_limit =
        context_.learns_with != nullptr ? 0 : Gecode::Search::Config::nogoods_limit;
    engine_ = std::make_unique<Gecode::RBS<Model, Gecode::DFS>>(root.release(), options);
  }

  Context context_;
  SliceStop stop_{context_};
  std::unique_ptr<Gecode::Search::Base<Model>> engine_;
  Cost limit_ = 0;  // The question that the engine is at.
};

}  // namespace

std::unique_ptr<Prover> make_logged_search(const BoundedProblem& bounded, SearchLog& log) {
  return std::make_unique<ModelSearch>(bounded, log);
}

}  // namespace cp

const Engine kGecode{{"gecode", kSideConstraints.with(
                                    {Rule::kPins, Rule::kPinsAhead, Rule::kTree, Rule::kPipeline})},
                     [](const Problem& /*problem*/) { return true; },
                     make_prover<cp::ModelSearch>};

}  // namespace supersched
