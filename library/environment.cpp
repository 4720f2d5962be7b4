// A step only moves the list scheduler. The labeller catches up when it is next asked, and copies
// share it until then, so a search that copies and steps pays nothing for labels.
#include "library/environment.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <mutex>

#include <fmt/format.h>

#include "formats/model_file.hpp"
#include "heuristics/learned/features/features.hpp"
#include "library/arguments.hpp"
#include "models/side_constraints.hpp"
#include "solver/labels/labeller.hpp"
#include "solver/solve_block.hpp"

namespace supersched {
namespace {

/// With nothing in flight, waiting gains nothing. A policy that does it this often never stops.
constexpr int kMostIdleWaits = 1000;
constexpr double kUnreachable = std::numeric_limits<double>::infinity();

}  // namespace

/// What all copies have in common.
struct Environment::Shared {
  struct Adviser {
    Heuristic heuristic;
    Chooser choose{};
  };

  Shared(const Block& stated, const Machine& target, const EnvironmentSettings& settings)
      : block(prepared(stated, target)),
        machine(target),
        problem(make_problem(block, machine)),
        options{.seed = settings.seed, .memory_bytes = settings.memory_bytes} {}

  const Block block;
  const Machine machine;
  const Problem problem;
  const SolveOptions options;

  std::mutex analysis_mutex;  // It guards the next two.
  std::optional<Features> features;
  std::map<std::string, Adviser> advisers;

  std::mutex solver_mutex;  // It guards the completer, and every copy's follower.
  std::shared_ptr<Completer> completer;
};

struct Environment::State {
  /// A labeller, and the number of issues that it has followed.
  struct Follower {
    std::unique_ptr<Labeller> labeller;
    std::size_t followed = 0;
  };

  State(std::shared_ptr<Shared> common, bool guarded)
      : shared(std::move(common)),
        list(guarded ? ListState::guarded(shared->problem) : ListState(shared->problem)) {
    begin_decision();
  }

  void begin_decision() {
    ready.clear();
    if (list.running()) ready.assign(list.ready().begin(), list.ready().end());
    std::ranges::sort(ready);
    labels.clear();
  }

  void require_offered(Choice choice) const {
    if (ready.empty()) throw InputError("there is nothing to choose: the environment is done");
    if (!choice || std::ranges::binary_search(ready, *choice)) return;
    constexpr std::size_t kMostListed = 20;
    const auto listed = std::span(ready).first(std::min(ready.size(), kMostListed));
    throw InputError(fmt::format("instruction {} is not ready in cycle {}; these are: {}{}",
                                 *choice, list.now(), fmt::join(listed, ", "),
                                 listed.size() < ready.size() ? ", ..." : ""));
  }

  std::shared_ptr<Shared> shared;
  ListState list;
  std::vector<Index> ready;
  std::vector<Index> issued;
  int idle_waits = 0;
  std::shared_ptr<Follower> follower;
  std::vector<Label> labels;  // Once any is asked for, one for each of `ready` and for waiting.
};

/// One call's use of the solver, in a state that is not done.
class Environment::Inquiry {
 public:
  Inquiry(State& state, const Limits& limits)
      : state_(state), lock_(state.shared->solver_mutex), labeller_(own_labeller()) {
    labeller_.renew(limits);
    std::size_t& followed = state_.follower->followed;
    for (; followed < state_.issued.size(); ++followed) {
      const Index next = state_.issued[followed];
      wait_until(state_.list.cycles()[next]);
      labeller_.take(next);
    }
    wait_until(state_.list.now());
    state_.labels.resize(state_.ready.size() + 1, Label::kUnknown);
  }

  std::optional<Cost> optimum() { return labeller_.optimum(); }

  Label label(Choice choice) {
    const auto place = std::ranges::lower_bound(state_.ready, choice.value_or(kNever));
    Label& known = state_.labels[place - state_.ready.begin()];
    if (known == Label::kUnknown)
      known = is_hopeless(choice) ? Label::kNonOptimal : labeller_.label(choice);
    return known;
  }

  Regret regret(Choice choice) {
    const Label found = label(choice);
    if (found == Label::kUnknown) return std::nullopt;
    if (found == Label::kOptimal) return 0;
    if (is_hopeless(choice)) return kUnreachable;
    return labeller_.regret(choice);
  }

  template <class Answer>
  std::vector<Answer> for_all_ready(Answer (Inquiry::*ask)(Choice)) {
    std::vector<Answer> answers;
    answers.reserve(state_.ready.size());
    for (const Index i : state_.ready) answers.push_back((this->*ask)(i));
    return answers;
  }

 private:
  Labeller& own_labeller() {
    Shared& shared = *state_.shared;
    std::shared_ptr<State::Follower>& follower = state_.follower;
    if (!follower) {
      require_labellable(shared.block, shared.problem);
      if (!shared.completer)
        shared.completer = std::make_shared<Completer>(shared.problem, shared.options);
      follower = std::make_shared<State::Follower>();
      follower->labeller = std::make_unique<Labeller>(shared.problem, shared.completer);
    } else if (follower.use_count() > 1) {
      follower = std::make_shared<State::Follower>(
          State::Follower{follower->labeller->clone(), follower->followed});
    }
    return *follower->labeller;
  }

  /// A guard may have passed over cycles in which the labeller finds something ready.
  void wait_until(Cycle cycle) {
    while (labeller_.state().now() < cycle) labeller_.take(std::nullopt);
  }

  bool is_hopeless(Choice choice) {
    return (!choice && !state_.list.can_wait()) || optimum() == kInfiniteCost;
  }

  State& state_;
  std::lock_guard<std::mutex> lock_;
  Labeller& labeller_;
};

Environment::Environment(const Block& block, const Machine& machine,
                         const EnvironmentSettings& settings)
    : state_(std::make_unique<State>(std::make_shared<Shared>(block, machine, settings),
                                     settings.guarded)) {}

Environment::Environment(const Environment& other)
    : state_(std::make_unique<State>(*other.state_)) {}
Environment::Environment(Environment&& other) noexcept = default;
Environment& Environment::operator=(const Environment& other) { return *this = Environment(other); }
Environment& Environment::operator=(Environment&& other) noexcept = default;
Environment::~Environment() = default;

std::shared_ptr<const Block> Environment::block() const {
  return {state_->shared, &state_->shared->block};
}
std::shared_ptr<const Machine> Environment::machine() const {
  return {state_->shared, &state_->shared->machine};
}

bool Environment::done() const { return !state_->list.running(); }
Cycle Environment::cycle() const { return state_->list.now(); }
std::span<const Index> Environment::ready() const { return state_->ready; }
bool Environment::can_wait() const { return !done() && state_->list.can_wait(); }
std::span<const Cycle> Environment::cycles() const {
  return std::span(state_->list.cycles()).first(state_->shared->problem.instruction_count);
}

void Environment::step(Choice choice) {
  State& state = *state_;
  state.require_offered(choice);
  if (choice) {
    state.list.issue(*choice);
    state.issued.push_back(*choice);
    state.idle_waits = 0;
  } else {
    if (!can_wait()) throw InputError(fmt::format("waiting is no choice in cycle {}", cycle()));
    if (state.idle_waits == kMostIdleWaits) {
      throw InputError(
          fmt::format("it has waited {} times in a row with nothing in flight", kMostIdleWaits));
    }
    if (state.list.next_change() == kNever) ++state.idle_waits;
    state.list.wait();
  }
  state.begin_decision();
}

Result Environment::result() const {
  const Shared& shared = *state_->shared;
  const ListState& list = state_->list;
  if (!list.finished() || !keeps_side_constraints(shared.problem, list.cycles())) return {};
  return checked_result(shared.block, shared.machine, shared.problem, list.cycles());
}

const std::vector<std::string>& Environment::feature_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all;
    for (const FeatureName& feature : supersched::feature_names()) all.push_back(feature.name);
    return all;
  }();
  return names;
}

std::vector<double> Environment::features(std::span<const std::string> names) const {
  Shared& shared = *state_->shared;
  const std::lock_guard lock(shared.analysis_mutex);
  Features& features = shared.features ? *shared.features : shared.features.emplace(shared.problem);
  features.look_at(state_->list);
  const bool in_table_order = names.data() == feature_names().data();
  std::vector<double> rows(ready().size() * names.size());
  for (Index column = 0; column < count_of(names); ++column) {
    const Index feature = in_table_order ? column : feature_named(names[column]);
    for (std::size_t row = 0; row < ready().size(); ++row)
      rows[row * names.size() + column] = features.value(feature, state_->ready[row]);
  }
  return rows;
}

Choice Environment::suggest(const std::string& heuristic) const {
  state_->require_offered(std::nullopt);
  Shared& shared = *state_->shared;
  const std::lock_guard lock(shared.analysis_mutex);
  Shared::Adviser& adviser = shared.advisers[heuristic];
  if (!adviser.choose) {
    const Heuristic& found = adviser.heuristic = find_heuristic(heuristic);
    if (!found.chooser || !Technique{found.name, found.supports}.applies_to(shared.problem))
      throw InputError(fmt::format("'{}' makes no single choices in this block", heuristic));
    adviser.choose = found.chooser(shared.problem);
  }
  const Choice choice = adviser.choose(state_->list, state_->list.ready());
  return choice || can_wait() ? choice : ready().front();  // As ListState::wait().
}

std::optional<double> Environment::optimum(const Limits& limits) {
  if (done()) return cost().value_or(kUnreachable);
  const std::optional<Cost> least = Inquiry(*state_, limits).optimum();
  if (!least) return std::nullopt;
  return *least == kInfiniteCost ? kUnreachable : state_->shared->problem.in_cycles(*least);
}

Label Environment::label(Choice choice, const Limits& limits) {
  state_->require_offered(choice);
  return Inquiry(*state_, limits).label(choice);
}

Regret Environment::regret(Choice choice, const Limits& limits) {
  state_->require_offered(choice);
  return Inquiry(*state_, limits).regret(choice);
}

std::vector<Label> Environment::labels(const Limits& limits) {
  return done() ? std::vector<Label>{} : Inquiry(*state_, limits).for_all_ready(&Inquiry::label);
}

std::vector<Regret> Environment::regrets(const Limits& limits) {
  if (done()) return {};
  Inquiry inquiry(*state_, limits);
  inquiry.for_all_ready(&Inquiry::label);  // Labels are cheaper, so they get the limits first.
  return inquiry.for_all_ready(&Inquiry::regret);
}

Result schedule(const Block& block, const Machine& machine, const Policy& policy) {
  const Stopwatch stopwatch;
  Environment environment(block, machine, {.guarded = true});
  while (!environment.done()) {
    const Choice choice = policy(environment);
    environment.step(choice);
  }
  Result result = environment.result();
  result.seconds = stopwatch.seconds();
  return result;
}

}  // namespace supersched
