#include "workflows/batch/worker_pool.hpp"

#include <algorithm>
#include <utility>

#include <poll.h>

namespace supersched {
namespace {

/// A finished answer waits at most this long to be collected.
constexpr int kCollectEveryMilliseconds = 10;

/// A worker that has been on one chunk for this long shares the rest of it: soon if there is no
/// other work, and in any case before the output falls far behind.
constexpr int kShareWhenIdleMilliseconds = 1;
constexpr int kShareAnywayMilliseconds = 50;

bool is_busy(const std::unique_ptr<Worker>& worker) { return worker && worker->busy(); }
bool has_spare(const std::unique_ptr<Worker>& worker) { return worker && worker->spare() > 0; }

}  // namespace

WorkerPool::WorkerPool(int jobs, Work work, Handlers handlers, const std::atomic<bool>& stop)
    : work_(std::move(work)), handlers_(std::move(handlers)), stop_(&stop), workers_(jobs) {}

void WorkerPool::add(Chunk chunk) {
  if (chunk.size() > 0) queue_.push_back(std::move(chunk));
}

bool WorkerPool::idle() const {
  return (queue_.empty() || *stop_) && std::ranges::none_of(workers_, is_busy);
}

void WorkerPool::dispatch() {
  for (std::unique_ptr<Worker>& worker : workers_) {
    if (is_busy(worker) || *stop_) continue;
    std::optional<Chunk> chunk = next_chunk();
    if (!chunk) return;
    if (worker && worker->give(*chunk)) continue;
    worker = std::make_unique<Worker>(work_, *stop_);
    if (worker->give(*chunk)) continue;
    queue_.push_front(chunk->part(1, chunk->size()));
    handlers_.crashed((*chunk)[0], std::exchange(worker, nullptr)->cause_of_death());
  }
}

std::optional<Chunk> WorkerPool::next_chunk() {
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

void WorkerPool::step(int descriptor) {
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

void WorkerPool::attend(std::unique_ptr<Worker>& worker, bool readable) {
  const Worker::News news = worker->collect(readable);
  worker->deliver(handlers_.answered);
  if (news == Worker::News::kNone) return;
  const Chunk left = worker->finish();
  if (news == Worker::News::kDone) return;
  const std::string cause = std::exchange(worker, nullptr)->cause_of_death();
  if (left.size() == 0) return;
  queue_.push_front(left.part(1, left.size()));
  handlers_.crashed(left[0], cause);
}

}  // namespace supersched
