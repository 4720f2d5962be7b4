#include "workflows/training/train_network.hpp"

#include <bit>

#include "heuristics/learned/network/shortlist.hpp"
#include "learning/network_fit.hpp"
#include "models/input_error.hpp"
#include "solver/labels/judge.hpp"
#include "workflows/batch/payload.hpp"
#include "workflows/training/vary_block.hpp"

namespace supersched {
namespace {

/// A decision that the network gets right by this much teaches it little. Only one in kEasyStride
/// is kept, and stands for the others.
constexpr float kEasyMargin = 4;
constexpr int kEasyStride = 10;

constexpr int kEpochsPerRound = 2;
constexpr int kLastEpochs = 16;

/// What one walk met.
struct Lesson {
  Examples examples{};
  std::int64_t decisions = 0;  ///< With optimal and non-optimal options.
  std::int64_t mistakes = 0;
  std::int64_t solved = 0;
  std::int64_t missed = 0;

  void add(const Lesson& other) {
    examples.append(other.examples);
    decisions += other.decisions;
    mistakes += other.mistakes;
    solved += other.solved;
    missed += other.missed;
  }
};

/// Calls pack() or unpack() on all of a lesson.
template <class Transfer>
void transfer_lesson(Lesson& lesson, Transfer transfer) {
  transfer(lesson.examples.decisions, lesson.examples.shared, lesson.examples.own, lesson.decisions,
           lesson.mistakes, lesson.solved, lesson.missed);
}

/// Follows a network through a block. With none, it takes the first optimal option.
class LessonWalk {
 public:
  LessonWalk(const Problem& problem, const Network* network, const SolveOptions& options,
             Draw& draw)
      : judge_(problem, options), network_(network), draw_(draw) {}

  Lesson run() && {
    if (judge_.root().status() != Status::kOptimal) return {};
    const ListState& state = judge_.state();
    while (judge_.running()) {
      const Shortlist shortlist = shortlister_(state, state.ready());
      judge_.take(shortlist.options[shortlist.size == 1 ? 0 : decide(shortlist)]);
    }
    lesson_.solved = 1;
    lesson_.missed = static_cast<int>(!state.finished() ||
                                      state.problem().cost(state.cycles()) > judge_.root().cost);
    return std::move(lesson_);
  }

 private:
  Index decide(const Shortlist& shortlist) {
    unsigned optimal = 0;
    bool known = true;
    for (Index c = 0; c < shortlist.size; ++c) {
      const Label label = judge_.label(shortlist.options[c]);
      optimal |= static_cast<unsigned>(label == Label::kOptimal) << c;
      known = known && label != Label::kUnknown;
    }
    const Inputs inputs = describe_decision(judge_.state(), shortlister_.exits(), shortlist);
    const Scores scores = network_ != nullptr ? score_options(*network_, inputs) : Scores{};
    if (known && optimal != 0 && std::popcount(optimal) < shortlist.size) {
      learn_from(inputs, optimal, scores);
    }
    if (network_ == nullptr) return optimal == 0 ? 0 : std::countr_zero(optimal);
    return best_option(scores, shortlist.size);
  }

  void learn_from(const Inputs& inputs, unsigned optimal, const Scores& scores) {
    std::array<float, 2> best{kFarBelow, kFarBelow};  // Of the non-optimal, and of the optimal.
    for (Index c = 0; c < inputs.options; ++c) {
      float& of_its_label = best[optimal >> c & 1U];
      of_its_label = std::max(of_its_label, scores[c]);
    }
    ++lesson_.decisions;
    lesson_.mistakes +=
        static_cast<int>((optimal >> best_option(scores, inputs.options) & 1U) == 0);
    const bool easy = best[1] - best[0] > kEasyMargin;
    if (!easy || draw_.below(kEasyStride) == 0) {
      lesson_.examples.add(inputs, static_cast<std::uint8_t>(optimal), easy ? kEasyStride : 1);
    }
  }

  Judge judge_;
  const Network* network_;
  Draw& draw_;
  Shortlister shortlister_;
  Lesson lesson_;
};

Lesson gather_lessons(const TrainingSet& set, const Network* network, int round,
                      const TrainingRun& run, const std::function<void(double)>& on_progress) {
  Lesson all;
  set.for_each_case(
      run,
      [&](std::int64_t c, const Limits& limits) {
        Draw draw(run.seed, round * set.size() + c);
        const Block block = round == 0 ? set.block(c) : vary_block(set.block(c), draw);
        const Problem problem = make_problem(block, set.machine(c));
        Lesson lesson =
            LessonWalk(problem, network, {.limits = limits, .seed = run.seed}, draw).run();
        std::string bytes;
        transfer_lesson(lesson, [&](const auto&... parts) { pack(bytes, parts...); });
        return bytes;
      },
      [&](std::int64_t /*c*/, std::string_view bytes) {
        Lesson lesson;
        transfer_lesson(lesson, [&](auto&... parts) { unpack(bytes, parts...); });
        all.add(lesson);
      },
      on_progress);
  return all;
}

Cell percent_cell(std::int64_t part, std::int64_t whole) {
  return Cell::number(100.0 * static_cast<double>(part) / static_cast<double>(whole), 2);
}

}  // namespace

TrainedNetwork train_network(const TrainingSet& set, int rounds, const TrainingRun& run) {
  const auto network = std::make_shared<Network>(random_network(run.seed));
  Table table{.title = "Rounds of training",
              .columns = {"round", "decisions", "kept", "accuracy %", "non-optimal blocks %"},
              .note =
                  "Each row measures the network of the rounds before, on new variations of the "
                  "blocks. Only decisions with optimal and non-optimal options count."};
  Examples examples;
  for (int round = 0; round < rounds; ++round) {
    const auto stage = [&](double start, std::string_view name) {
      return [&run, round, rounds, start, name](double share) {
        run.on_progress((round + start + share / 2) / rounds, name);
      };
    };
    const Lesson lesson = gather_lessons(set, round == 0 ? nullptr : network.get(), round, run,
                                         stage(0, "labelling"));
    examples.append(lesson.examples);
    if (examples.decisions.empty()) {
      throw InputError(
          "no ready list has both an optimal and a non-optimal choice: give more blocks");
    }
    table.rows.push_back(
        {round + 1, lesson.decisions, lesson.examples.decisions.size(),
         percent_cell(lesson.decisions - lesson.mistakes, round == 0 ? 0 : lesson.decisions),
         percent_cell(lesson.missed, round == 0 ? 0 : lesson.solved)});
    fit(*network, examples,
        {.epochs = round + 1 < rounds ? kEpochsPerRound : kLastEpochs,
         .seed = run.seed + round,
         .on_progress = stage(0.5, "fitting")});
  }
  return {network, std::move(table)};
}

}  // namespace supersched
