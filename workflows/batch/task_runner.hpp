#pragma once

#include <algorithm>
#include <atomic>
#include <new>

#include <fmt/format.h>

#include "formats/block_file.hpp"
#include "formats/json_line.hpp"
#include "workflows/batch/messages.hpp"

namespace supersched {

/// The worker's side of a batch: from a request, through the job, to an answer.
class TaskRunner {
 public:
  TaskRunner(const BatchOptions& options, const Job& job, const std::atomic<bool>& cancel)
      : options_(options),
        job_(job),
        cancel_(cancel),
        settings_(checksum(options.settings)),
        filter_(filter_checksum(options.filter)) {}

  /// Appends the answer to `out`.
  void run(Request request, std::string& out) {
    request.limits = {std::min(request.limits.seconds, seconds_left()), options_.limits.work,
                      &cancel_};
    try {
      request.recall ? recall(request, out) : answer(request, out);
    } catch (const std::bad_alloc&) {
      fail(request, "out of memory", out);
    } catch (const std::exception& error) {
      fail(request, error.what(), out);
    }
  }

  /// Appends a failure as the answer. The parent calls it for a worker that has died.
  void fail(const Request& request, std::string_view cause, std::string& out) {
    const bool in_memory = request.record.file.empty();
    const std::string message = in_memory ? fmt::format("task {}: {}", request.index, cause)
                                          : describe_fault(request.record, cause, options_.noun);
    JsonLine object;
    if (!in_memory) object.add("name", record_name(request.record));
    if (!options_.machine.empty()) object.add("machine", options_.machine);
    object.add("status", "error").add("message", message);
    send({{request.index, line_for(request, object.finish(), {}), {}, message}}, request, out);
  }

  [[nodiscard]] bool cancelled() const { return cancel_; }

  /// So much of the total time is left.
  [[nodiscard]] double seconds_left() const {
    if (options_.total_seconds == kNoTimeLimit) return kNoTimeLimit;
    return std::max(0.0, options_.total_seconds - since_start_.seconds());
  }

 private:
  static void send(Answer news, const Request& request, std::string& out) {
    news.turn = request.turn;
    news.append_to(out);
  }

  void recall(const Request& request, std::string& out) const {
    const std::string payload = job_.recall ? job_.recall(request) : "";
    send({{request.index, request.saved, payload}, false, request.settled, request.tried}, request,
         out);
  }

  void answer(const Request& request, std::string& out) {
    const Reply reply = job_.run(request);
    Answer news{
        {request.index, {}, reply.payload}, true, reply.settled, request.tried, reply.stake};
    if (!cancel_) {
      news.tried = {std::max(news.tried.seconds, request.limits.seconds),
                    std::max(news.tried.work, request.limits.work)};
    } else if (request.limits.work != kNoWorkLimit && !reply.settled) {
      news.save = request.saved.empty();  // The next try must start from the same line as this one.
    }
    if (!reply.line.empty()) {
      news.line =
          line_for(request, reply.line, reply.settled ? std::nullopt : std::optional(news.tried));
    }
    send(news, request, out);
  }

  /// The line lasts until the next call.
  std::string_view line_for(const Request& request, std::string_view object,
                            std::optional<Effort> tried) {
    std::optional<Stamp> stamp;
    if (!options_.output.empty() || options_.shard.count > 1) {
      stamp = {settings_, checksum(request.record.text), tried};
      if (options_.shard.count > 1) stamp->link = request.link;
      if (filter_) stamp->filter = {*filter_, request.turn};
    }
    line_.clear();
    append_batch_line(line_, request.index, object, stamp);
    return line_;
  }

  const BatchOptions& options_;
  const Job& job_;
  const std::atomic<bool>& cancel_;
  std::uint32_t settings_;
  std::optional<std::uint32_t> filter_;
  Stopwatch since_start_;
  std::string line_;
};

}  // namespace supersched
