// The one way to run a job on many blocks: in worker processes, with the outcomes in input order.
// docs/batches.md tells what it promises.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "formats/block_filter.hpp"
#include "formats/record.hpp"
#include "models/budget.hpp"

namespace supersched {

/// One block's turn in a worker.
struct Task {
  std::int64_t index = 0;    ///< It is the position in the whole input, whatever is filtered out.
  Record record{};           ///< It is empty in a batch over a count.
  Limits limits{};           ///< Use these: they carry Ctrl-C and the share of a total time.
  int threads = 1;           ///< It is over 1 when there are fewer tasks than jobs.
  std::string_view saved{};  ///< It is an earlier try's line, if there is one to start from.
  std::int64_t turn = 0;     ///< It is the position among the blocks that the filter keeps.
};

struct Reply {
  /// This is what is saved: a JSON object on one line, or nothing. The batch adds `index`.
  std::string line{};
  /// These bytes are for the sink alone. See payload.hpp.
  std::string payload{};
  /// It is false if larger limits might give a better reply. Only such tasks are tried again.
  bool settled = true;
  /// A better reply might gain this much, as frequency x gap. A total time goes to the largest.
  double stake = 0;
};

/// Both run in a worker: a forked copy of this process, so they can read all that it had when the
/// batch began, and what they change is lost. An exception or a crash fails that task alone.
struct Job {
  std::function<Reply(const Task&)> run{};
  /// Makes the payload of a task that a resumed batch does not run again, from Task::saved.
  std::function<std::string(const Task&)> recall{};
};

struct Outcome {
  std::int64_t index = 0;
  std::string_view line{};     ///< It has no newline. A failed task's status is "error".
  std::string_view payload{};  ///< It is empty if the task failed.
  std::string_view error{};    ///< It gives a failed task's file, line, block and cause.

  [[nodiscard]] bool failed() const { return !error.empty(); }
};

/// Runs in this process, once for each task, in input order.
using Sink = std::function<void(const Outcome&)>;

/// Of every `count` tasks in a row, only the one at `offset` is run.
struct Shard {
  std::int64_t offset = 0;
  std::int64_t count = 1;

  [[nodiscard]] bool has(std::int64_t turn) const { return turn % count == offset; }
};

struct BatchProgress {
  std::int64_t done = 0;
  std::int64_t failed = 0;
  std::int64_t unsettled = 0;
  std::int64_t filtered_out = 0;
  std::optional<double> share{};  ///< It is from 0 to 1, if the input's size is known.
};

struct BatchOptions {
  int jobs = 1;
  Limits limits{};  ///< Each task has these.
  double total_seconds = kNoTimeLimit;
  BlockFilter filter{};
  Shard shard{};         ///< It divides the blocks that the filter keeps.
  std::string output{};  ///< If set, each line is saved there as soon as it is done.
  bool resume = false;   ///< The lines that the output has are kept, and not replaced.
  /// This is all that a line depends on besides its record and the limits: the command, the
  /// machines as JSON, the seed and so on. A batch is resumed only with the same.
  std::string settings{};
  std::string machine{};            ///< Error lines give this name.
  std::string noun = "block";       ///< Error lines call a record this.
  std::string latency_attribute{};  ///< Every record is given it.
  /// It is called whenever the batch is about to wait, and at least ten times a second.
  std::function<void(const BatchProgress&)> on_progress{};
};

/// SIGINT or SIGTERM ended a batch. Running tasks were cancelled, and the sink got their outcomes.
struct Interrupted : std::runtime_error {
  explicit Interrupted(int number) : std::runtime_error("interrupted"), signal(number) {}
  int signal;
};

/// Runs the job on each record of these files and folders. Throws InputError for a wrong call,
/// std::system_error if the output cannot be written, and Interrupted.
BatchProgress run_batch(std::span<const std::string> paths, const BatchOptions& options,
                        const Job& job, const Sink& sink);

/// Runs the job on the indices below `count`, for work on what is already in memory.
BatchProgress run_batch(std::int64_t count, const BatchOptions& options, const Job& job,
                        const Sink& sink);

/// Counts the cores that this process may use.
int available_cores();

}  // namespace supersched
