#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "workflows/batch/worker.hpp"

namespace supersched {

/// Keeps up to `jobs` workers busy. They are started only when there is work for them.
class WorkerPool {
 public:
  /// Both run in this process, in no set order of requests.
  struct Handlers {
    std::function<void(std::string_view request, std::string_view answer)> answered;
    std::function<void(std::string_view request, std::string_view cause)> crashed;
  };

  /// Once `stop` is set, no request is started, and those that wait are dropped.
  WorkerPool(int jobs, Work work, Handlers handlers, const std::atomic<bool>& stop);

  [[nodiscard]] bool wants_more() const { return queue_.size() < workers_.size(); }
  void add(Chunk chunk);
  [[nodiscard]] bool idle() const;

  /// Gives work to the workers that have none.
  void dispatch();
  /// Waits a moment for a worker, or for `descriptor` to be readable, and handles all answers.
  void step(int descriptor = -1);

 private:
  std::optional<Chunk> next_chunk();
  void attend(std::unique_ptr<Worker>& worker, bool readable);

  Work work_;
  Handlers handlers_;
  const std::atomic<bool>* stop_;
  std::vector<std::unique_ptr<Worker>> workers_;  // An entry is null where no worker is running.
  std::deque<Chunk> queue_;
};

}  // namespace supersched
