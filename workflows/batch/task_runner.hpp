#pragma once

#include <atomic>
#include <string>
#include <string_view>

#include "workflows/batch/messages.hpp"

namespace supersched {

/// The worker's side of a batch: from a request, through the job, to an answer.
class TaskRunner {
 public:
  TaskRunner(const BatchOptions& options, const Job& job, const std::atomic<bool>& cancel);

  /// Both append the answer to `out`. The parent calls the second for a worker that has died.
  void run(const Request& request, std::string& out);
  void fail(const Request& request, std::string_view cause, std::string& out);

  /// So much of the total time is left.
  [[nodiscard]] double seconds_left() const;

 private:
  void answer(const Request& request, const Task& task, std::string& out);
  void write_line(const Request& request, std::string_view object, std::optional<Effort> tried);

  const BatchOptions* options_;
  const Job* job_;
  const std::atomic<bool>* cancel_;
  std::uint32_t settings_;
  Stopwatch since_start_;
  std::string line_;
};

}  // namespace supersched
