#include "cp/context.hpp"

#include <algorithm>

#include "models/checked.hpp"

namespace supersched::cp {
namespace {

/// A nogood says precisely who is to blame, so it pays to follow the latest closely.
constexpr double kDecayWithNogoods = 0.95;

constexpr std::uint64_t kTicksPerExplanation = 20;
constexpr std::uint64_t kTicksPerReason = 8;

void audit(const Context& context, std::span<const Literal> nogood) {
  const Schedule& known = context.problem->known_schedule;
  if (!kChecked || known.empty() || context.problem->cost(known) >= context.limit) return;
  const auto is_kept = [&](Literal literal) {
    return (literal.is_upper() ? -1 : 1) * known[literal.node()] >= literal.value;
  };
  if (std::ranges::all_of(nogood, is_kept)) report_cut_off("clause-learning");
}

}  // namespace

void Context::note_failure(Cause cause, std::optional<Literal> literal) {
  if (learns_with == nullptr) {
    if (!last_decision) return;
    activity.bump({&*last_decision, 1}, 1);
    if (culprit == kNoNode) culprit = last_decision->node();
    return;
  }
  if (log != nullptr) {
    log->note_root(trail, nogoods);
  } else if (trail.at_root()) {
    return;
  }
  const auto explain = [&](Cause its_cause, std::optional<Literal> implied, const Bounds& bounds,
                           std::vector<Literal>& reasons) {
    if (slice->budget().exhausted()) return;
    std::uint64_t ticks = kTicksPerExplanation;
    if (its_cause.kind == Cause::Kind::kFilter) {
      filters[its_cause.index]->explain(implied, bounds, reasons, ticks);
      if (log != nullptr) log->note_overloads(filters[its_cause.index]->overloads());
    } else {
      nogoods.explain(its_cause.index, implied, reasons);
      if (log != nullptr) log->note_use(nogoods, its_cause.index);
    }
    slice->budget().charge(ticks + kTicksPerReason * reasons.size());
  };
  std::vector<Literal> conflict;
  explain(cause, literal, trail.bounds(), conflict);
  if (literal) conflict.push_back(literal->negated());
  const std::span<const Literal> nogood = analysis.analyze(trail, conflict, explain, *learns_with);
  if (slice->budget().exhausted()) return;  // The nogood may lack some reasons.
  audit(*this, nogood);
  if (log != nullptr) log->note_learned(nogood);
  nogoods.add(nogood, trail, limit);
  activity.bump(analysis.involved(), kDecayWithNogoods);
}

}  // namespace supersched::cp
