#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <poll.h>

#include "workflows/batch/worker.hpp"

namespace supersched {

/// Keeps up to `jobs` workers busy. They are started only when there is work for them.
class WorkerPool {
 public:
  /// Once the runner is cancelled, no request is started, and those that wait are dropped.
  WorkerPool(int jobs, TaskRunner& runner, OnAnswer on_answer)
      : runner_(runner), on_answer_(std::move(on_answer)), workers_(jobs) {}

  [[nodiscard]] bool wants_more() const { return queue_.size() < workers_.size(); }

  void add(Chunk chunk) {
    if (chunk.size() > 0) queue_.push_back(std::move(chunk));
  }

  [[nodiscard]] bool idle() const {
    return (queue_.empty() || runner_.cancelled()) && std::ranges::none_of(workers_, is_busy);
  }

  /// Gives work to the workers that have none.
  void dispatch() {
    for (std::unique_ptr<Worker>& worker : workers_) {
      if (is_busy(worker) || runner_.cancelled()) continue;
      std::optional<Chunk> chunk = next_chunk();
      if (!chunk) return;
      if (worker && worker->give(*chunk)) continue;
      worker = std::make_unique<Worker>(runner_);
      if (!worker->give(*chunk)) bury(worker, *chunk);
    }
  }

  /// Waits a moment for a worker, or for `descriptor` to be readable, and handles all answers.
  void step(int descriptor = -1) {
    dispatch();
    std::vector<pollfd> wanted;
    for (const std::unique_ptr<Worker>& worker : workers_) {
      wanted.push_back({is_busy(worker) ? worker->descriptor() : -1, POLLIN, 0});
    }
    wanted.push_back({descriptor, POLLIN, 0});
    const bool may_share =
        !std::ranges::all_of(workers_, is_busy) && std::ranges::any_of(workers_, has_spare);
    ::poll(wanted.data(), wanted.size(),
           may_share ? kShareWhenIdleMilliseconds : kCollectEveryMilliseconds);
    for (std::size_t k = 0; k < workers_.size(); ++k) {
      if (wanted[k].fd >= 0) attend(workers_[k], wanted[k].revents != 0);
    }
    dispatch();
  }

 private:
  /// A finished answer waits at most this long to be collected.
  static constexpr int kCollectEveryMilliseconds = 10;

  /// A worker that has been on one chunk for this long shares the rest of it: soon if there is no
  /// other work, and in any case before the output falls far behind.
  static constexpr int kShareWhenIdleMilliseconds = 1;
  static constexpr int kShareAnywayMilliseconds = 50;

  static bool is_busy(const std::unique_ptr<Worker>& worker) { return worker && worker->busy(); }
  static bool has_spare(const std::unique_ptr<Worker>& worker) {
    return worker && worker->spare() > 0;
  }

  std::optional<Chunk> next_chunk() {
    while (!queue_.empty() && queue_.front().size() == 0) queue_.pop_front();
    const int patience = queue_.empty() ? kShareWhenIdleMilliseconds : kShareAnywayMilliseconds;
    for (const std::unique_ptr<Worker>& worker : workers_) {
      if (!is_busy(worker) || 1000 * worker->seconds_on_chunk() < patience) continue;
      if (Chunk chunk = worker->take_back(); chunk.size() > 0) return chunk;
    }
    if (queue_.empty()) return {};
    Chunk chunk = std::move(queue_.front());
    queue_.pop_front();
    return chunk;
  }

  void attend(std::unique_ptr<Worker>& worker, bool readable) {
    const Worker::News news = worker->collect(readable, on_answer_);
    if (news == Worker::News::kNone) return;
    const Chunk left = worker->finish();
    if (news == Worker::News::kDied) bury(worker, left);
  }

  /// Fails the request that a dead worker was on, and puts the others back.
  void bury(std::unique_ptr<Worker>& worker, const Chunk& left) {
    const std::string cause = std::exchange(worker, nullptr)->cause_of_death();
    if (left.size() == 0) return;
    queue_.push_front(left.part(1, left.size()));
    std::string answer;
    runner_.fail(Request::from(left[0]), cause, answer);
    on_answer_(left[0], answer);
  }

  TaskRunner& runner_;
  OnAnswer on_answer_;
  std::vector<std::unique_ptr<Worker>> workers_;  // An entry is null where no worker is running.
  std::deque<Chunk> queue_;
};

}  // namespace supersched
