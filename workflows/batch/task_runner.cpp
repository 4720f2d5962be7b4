#include "workflows/batch/task_runner.hpp"

#include <algorithm>
#include <new>

#include <fmt/format.h>

#include "formats/block_file.hpp"
#include "formats/json_line.hpp"

namespace supersched {

TaskRunner::TaskRunner(const BatchOptions& options, const Job& job, const std::atomic<bool>& cancel)
    : options_(&options), job_(&job), cancel_(&cancel), settings_(checksum(options.settings)) {}

double TaskRunner::seconds_left() const {
  if (options_->total_seconds == kNoTimeLimit) return kNoTimeLimit;
  return std::max(0.0, options_->total_seconds - since_start_.seconds());
}

void TaskRunner::run(const Request& request, std::string& out) {
  const Request::Head& head = request.head;
  const Limits limits{std::min(head.seconds, seconds_left()), options_->limits.work, cancel_};
  try {
    answer(request, {head.index, head.record, limits, head.threads, request.saved}, out);
  } catch (const std::bad_alloc&) {
    fail(request, "out of memory", out);
  } catch (const std::exception& error) {
    fail(request, error.what(), out);
  }
}

void TaskRunner::answer(const Request& request, const Task& task, std::string& out) {
  if (request.head.recall) {
    const std::string payload = job_->recall ? job_->recall(task) : "";
    const Answer::Head head{task.index, false, request.head.settled, request.head.tried};
    return Answer{head, request.saved, payload}.append_to(out);
  }
  const Reply reply = job_->run(task);
  Answer::Head head{task.index, true, reply.settled, request.head.tried, reply.stake};
  if (!*cancel_) {
    head.tried = {std::max(head.tried.seconds, task.limits.seconds),
                  std::max(head.tried.work, task.limits.work)};
  } else if (task.limits.work != kNoWorkLimit && !reply.settled) {
    head.save = request.saved.empty();  // The next try must start from the same line as this one.
  }
  line_.clear();
  if (!reply.line.empty()) {
    write_line(request, reply.line, reply.settled ? std::nullopt : std::optional(head.tried));
  }
  Answer{head, line_, reply.payload}.append_to(out);
}

void TaskRunner::fail(const Request& request, std::string_view cause, std::string& out) {
  const Record& record = request.head.record;
  const bool in_memory = record.file.empty();
  const std::string message = in_memory ? fmt::format("task {}: {}", request.head.index, cause)
                                        : describe_fault(record, cause, options_->noun);
  JsonLine object;
  if (!in_memory) object.add("name", record_name(record));
  if (!options_->machine.empty()) object.add("machine", options_->machine);
  line_.clear();
  write_line(request, object.add("status", "error").add("message", message).finish(), {});
  Answer{{.index = request.head.index}, line_, {}, message}.append_to(out);
}

void TaskRunner::write_line(const Request& request, std::string_view object,
                            std::optional<Effort> tried) {
  std::optional<Stamp> stamp;
  if (!options_->output.empty() || options_->shard.count > 1) {
    stamp = {settings_, checksum(request.head.record.text), tried};
    if (options_->shard.count > 1) stamp->link = request.head.link;
  }
  append_batch_line(line_, request.head.index, object, stamp);
}

}  // namespace supersched
