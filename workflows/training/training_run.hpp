// Runs a trainer's work on every case of a training set, in a batch's worker processes.
#pragma once

#include <functional>
#include <stdexcept>
#include <tuple>

#include "learning/training_set.hpp"
#include "workflows/batch/batch.hpp"
#include "workflows/batch/payload.hpp"

namespace supersched {

struct TrainingRun {
  int jobs = 1;
  Limits limits{};  ///< These apply to labelling each case.
  std::uint64_t seed = 1;
  std::function<void(double share, std::string_view stage)> on_progress;

  /// Reports the progress of the stage with that number, from 0, among `count` of equal length.
  [[nodiscard]] std::function<void(double share)> stage(std::string_view name, int number,
                                                        int count) const {
    return [=, this](double share) { on_progress((number + share) / count, name); };
  }
};

/// `work(case, limits)` returns a tuple, whose parts `use(case, parts...)` gets in order of case.
/// A worker's failure is thrown, since a model must not depend on luck.
template <class Work, class Use>
void for_each_case(const TrainingSet& set, const TrainingRun& run,
                   const std::function<void(double share)>& on_progress, Work work, Use use) {
  const BatchOptions options{
      .jobs = run.jobs, .limits = run.limits, .on_progress = [&](const BatchProgress& progress) {
        on_progress(static_cast<double>(progress.done) / static_cast<double>(set.size()));
      }};
  const Job job{[&](const Task& task) {
    Reply reply;
    std::apply([&](const auto&... parts) { pack(reply.payload, parts...); },
               work(task.index, task.limits));
    return reply;
  }};
  run_batch(set.size(), options, job, [&](const Outcome& outcome) {
    if (outcome.failed()) throw std::runtime_error(std::string(outcome.error));
    decltype(work(0, run.limits)) result;
    std::apply([&](auto&... parts) { unpack(outcome.payload, parts...); }, result);
    std::apply(std::bind_front(use, outcome.index), result);
  });
}

}  // namespace supersched
