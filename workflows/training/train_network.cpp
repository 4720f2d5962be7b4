#include "learning/rollout.hpp"
#include "models/input_error.hpp"
#include "workflows/training/trainers.hpp"

namespace supersched {
namespace {

/// The first round keeps every decision, so it takes only about this many cases.
constexpr std::int64_t kFirstCases = 40'000;
/// These rounds take the blocks as they are.
constexpr int kPlainRounds = 2;
constexpr int kEpochsPerRound = 2;
constexpr int kLastEpochs = 16;

}  // namespace

Trained train_network(const TrainingSet& set, int rounds, const TrainingRun& run) {
  const auto networks = std::make_shared<Networks>(random_networks(run.seed));
  Table table{
      .title = "Rounds of training",
      .columns = {"round", "decisions", "kept", "accuracy %", "non-optimal blocks %"},
      .note =
          "Each row measures one pass of the networks from the rounds before, from the "
          "third on new variations of the blocks. Only decisions that need a network count."};
  const std::int64_t first_stride = 1 + set.size() / kFirstCases;
  std::deque<Example> examples;
  for (int round = 0; round < rounds; ++round) {
    const bool first = round == 0;
    const std::size_t earlier = examples.size();
    RolloutCounts total;
    for_each_case(
        set, run, run.stage("labelling", 2 * round, 2 * rounds),
        [&](std::int64_t c, const Limits& limits) {
          if (first && set.block_number(c) % first_stride != 0) return Rolled{};
          Draw draw(run.seed, round * set.size() + c);
          const Block block = round < kPlainRounds ? set.block(c) : vary_block(set.block(c), draw);
          return roll_out(make_problem(block, set.machine(c)), first ? nullptr : networks.get(),
                          {.limits = limits, .seed = run.seed}, draw);
        },
        [&](std::int64_t /*c*/, const RolloutCounts& counts, const std::vector<Example>& found) {
          examples.insert(examples.end(), found.begin(), found.end());
          total.decisions += counts.decisions;
          total.mistakes += counts.mistakes;
          total.solved_blocks += counts.solved_blocks;
          total.missed_blocks += counts.missed_blocks;
        });
    if (std::ranges::none_of(examples, &Example::has_a_mistake)) {
      throw InputError(
          "no ready list has both an optimal and a non-optimal choice: give more blocks");
    }
    const auto percent = [&](std::int64_t part, std::int64_t whole) {
      const double value = 100.0 * static_cast<double>(part) / static_cast<double>(whole);
      return Cell::number(first ? std::nullopt : std::optional(value), 2);
    };
    table.rows.push_back({round + 1, total.decisions, examples.size() - earlier,
                          percent(total.decisions - total.mistakes, total.decisions),
                          percent(total.missed_blocks, total.solved_blocks)});
    fit(*networks, examples,
        {.epochs = round + 1 < rounds ? kEpochsPerRound : kLastEpochs,
         .seed = run.seed + round,
         .on_progress = run.stage("fitting", 2 * round + 1, 2 * rounds)});
  }
  return {networks, {std::move(table)}};
}

}  // namespace supersched
