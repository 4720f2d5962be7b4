// A list scheduler that is driven from outside. docs/environment.md is its manual.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/block.hpp"
#include "models/budget.hpp"
#include "models/machine.hpp"
#include "models/result.hpp"
#include "solver/labels/labels.hpp"

namespace supersched {

struct EnvironmentSettings {
  /// Holds back choices that would break a register limit, a greatest delay or a choice of units,
  /// or are likely to, as for the built-in heuristics. That may put the optimum out of reach.
  bool guarded = false;
  std::uint64_t seed = 1;
  std::size_t memory_bytes = std::size_t{256} << 20;  ///< It caps the solver's tables.
};

/// It always rests in a cycle in which something is ready, until it is done.
///
/// A copy goes its own way, and shares the block's analysis and all that the solver has proved.
/// One thread uses an environment at a time. Copies may be on different threads, which then take
/// turns with the solver.
class Environment {
 public:
  /// Copies the block and the machine, and solves nothing.
  Environment(const Block& block, const Machine& machine, const EnvironmentSettings& settings = {});
  Environment(const Environment& other);
  Environment(Environment&& other) noexcept;
  Environment& operator=(const Environment& other);
  Environment& operator=(Environment&& other) noexcept;
  ~Environment();

  /// The block, with nothing unstated. It and the machine last as long as any copy or pointer.
  [[nodiscard]] std::shared_ptr<const Block> block() const;
  [[nodiscard]] std::shared_ptr<const Machine> machine() const;

  /// Everything has issued, or a pin can no longer be kept.
  [[nodiscard]] bool done() const;
  /// The cycle that is being filled.
  [[nodiscard]] Cycle cycle() const;
  /// The instructions that can issue now, ascending. The next step overwrites them.
  [[nodiscard]] std::span<const Index> ready() const;
  /// False on a pipeline in which nothing would stall, and where the guard forbids it.
  [[nodiscard]] bool can_wait() const;
  /// Each instruction's cycle so far, or kUnscheduled.
  [[nodiscard]] std::span<const Cycle> cycles() const;

  /// Issues a ready instruction, or waits. Any other choice throws InputError, and changes nothing.
  void step(Choice choice);

  /// The checked schedule. Its status is kUnknown before the end, and if the choices broke a rule.
  [[nodiscard]] Result result() const;
  [[nodiscard]] std::optional<double> cost() const { return result().cost; }

  /// The columns of features(), which docs/learning.md defines.
  static const std::vector<std::string>& feature_names();
  /// A row for each ready instruction, one after another. They need no solve.
  [[nodiscard]] std::vector<double> features(
      std::span<const std::string> names = feature_names()) const;
  /// What a built-in list heuristic, or one in a file, would choose now.
  [[nodiscard]] Choice suggest(const std::string& heuristic = "dhasy") const;

  // These ask the solver, and refuse a treegion. Each call has its own limits. What they leave
  // undecided is kUnknown or nothing, and the next call tries it again.

  /// The least cost that can still be reached; infinite if no schedule can.
  std::optional<double> optimum(const Limits& limits = {});
  /// Whether the choice keeps that cost within reach. If it is infinite, no choice is optimal.
  Label label(Choice choice, const Limits& limits = {});
  /// By how many cycles the choice raises that cost; infinite if it leaves no schedule.
  Regret regret(Choice choice, const Limits& limits = {});
  /// The same for each ready instruction.
  std::vector<Label> labels(const Limits& limits = {});
  std::vector<Regret> regrets(const Limits& limits = {});

 private:
  struct Shared;
  struct State;
  class Inquiry;

  std::unique_ptr<State> state_;
};

/// A heuristic of one's own. It gives a ready instruction, or nothing to wait.
using Policy = std::function<Choice(Environment&)>;

/// The policy's schedule, in a guarded environment. What the policy throws passes through.
Result schedule(const Block& block, const Machine& machine, const Policy& policy);

}  // namespace supersched
