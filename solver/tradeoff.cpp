// It starts with no limit, and then asks for one register fewer than the last schedule needed,
// until there is none. Fewer registers never cost less, so each bound serves the next question.
#include "solver/tradeoff.hpp"

#include <algorithm>

#include "models/input_error.hpp"

namespace supersched {
namespace {

int peak_of(const Result& result, const std::string& file) {
  const auto peak = std::ranges::find(result.pressure, file, &RegisterCount::file);
  return peak == result.pressure.end() ? 0 : peak->count;
}

/// One hard question may use only half of the time that is left, so that later ones get answers.
class Questions {
 public:
  Questions(const Block& block, const SolveOptions& options) : block_(&block), options_(&options) {}

  Result ask(const Machine& machine, std::optional<double> lower_bound = {}) {
    SolveOptions share = *options_;
    share.limits.seconds = std::max(0.0, share.limits.seconds - seconds()) / 2;
    if (share.limits.work != kNoWorkLimit) share.limits.work >>= std::min(1 + unproved_, 63);
    const Result known{.lower_bound = lower_bound};
    Result result = solve_block(*block_, machine, share, &known);
    unproved_ += result.proved() ? 0 : 1;
    return result;
  }

  [[nodiscard]] double seconds() const { return stopwatch_.seconds(); }

 private:
  const Block* block_;
  const SolveOptions* options_;
  Stopwatch stopwatch_;
  int unproved_ = 0;
};

/// The steps come in falling order of registers, and leave in rising order.
void tidy(std::vector<TradeoffStep>& steps) {
  std::ranges::reverse(steps);
  for (std::size_t k = 1; k < steps.size(); ++k)
    steps[k].cost = std::min(steps[k].cost, steps[k - 1].cost);
  while (steps.size() > 1 && steps.back().cost == steps[steps.size() - 2].cost) steps.pop_back();
}

}  // namespace

Result solve_with_tradeoff(const Block& block, const Machine& machine, const std::string& file,
                           const SolveOptions& options) {
  if (machine.in_order) throw InputError("an in-order machine cannot limit its registers");
  Questions questions(block, options);
  Result result = questions.ask(machine);
  Machine varied = machine;
  const bool was_limited =
      std::erase_if(varied.registers, [&](const RegisterCount& it) { return it.file == file; }) > 0;
  Result answer = was_limited ? questions.ask(varied) : result;
  int& limit = varied.registers.emplace_back(RegisterCount{file, peak_of(answer, file)}).count;
  Tradeoff& tradeoff = result.tradeoff.emplace();
  while (answer.cost) {
    tradeoff.proved = tradeoff.proved && answer.proved();
    for (; limit >= peak_of(answer, file); --limit)
      tradeoff.steps.push_back({limit, *answer.cost, answer.lower_bound.value()});
    answer = limit < 0 ? Result{Status::kInfeasible} : questions.ask(varied, answer.lower_bound);
  }
  tradeoff.proved = tradeoff.proved && answer.proved();
  tidy(tradeoff.steps);
  result.seconds = questions.seconds();
  return result;
}

}  // namespace supersched
