// One worker process. Gecode's threads share locks, so only processes scale; they also contain a
// crash.
//
// A chunk goes to the worker over a socket. The worker claims its requests one by one and writes
// each answer to memory that it shares with the parent. So with no system call for each request,
// the parent can still collect any finished answer at once, take back the requests that wait
// behind a slow one, and tell which request a dead worker was on.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include <sys/types.h>

#include "formats/file.hpp"
#include "models/budget.hpp"
#include "workflows/batch/shared.hpp"
#include "workflows/batch/task_runner.hpp"

namespace supersched {

/// Runs in the parent, in no set order of requests.
using OnAnswer = std::function<void(std::string_view request, std::string_view answer)>;

class Worker {
 public:
  enum class News : std::uint8_t { kNone, kDone, kDied };

  /// Forks. Once the runner is cancelled, the worker starts on no further request.
  explicit Worker(TaskRunner& runner);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  [[nodiscard]] bool busy() const { return chunk_.size() > 0; }
  /// It is readable when there is news.
  [[nodiscard]] int descriptor() const { return socket_.descriptor(); }
  [[nodiscard]] double seconds_on_chunk() const { return since_given_.seconds(); }

  /// Takes the chunk; or leaves it and returns false, if the worker has died while it was idle.
  bool give(Chunk& chunk);
  /// Counts the requests that take_back() would give.
  [[nodiscard]] std::size_t spare() const;
  /// Takes back half of the requests that it has not started on.
  Chunk take_back();

  /// Passes on the answers that are new. `readable` says whether descriptor() is.
  News collect(bool readable, const OnAnswer& on_answer);
  /// Call it after kDone or kDied. It frees the worker and gives the requests left.
  Chunk finish();
  /// Call it after kDied. It waits for the process.
  std::string cause_of_death();

 private:
  struct Claims {
    std::uint32_t next;
    std::uint32_t end;
  };
  /// The memory that the worker shares with its parent.
  struct Exchange {
    static constexpr std::size_t kBytes = std::size_t{256} << 10;
    alignas(std::uint64_t) std::atomic<Claims> claims;
    std::atomic<std::size_t> written;
    std::array<char, kBytes> bytes;
  };

  static std::size_t spare_among(Claims claims);
  [[noreturn]] void serve(TaskRunner& runner);
  bool claim();
  void publish(std::string_view bytes);

  Shared<Exchange> exchange_;
  File socket_;
  pid_t process_ = 0;
  Chunk chunk_;
  Stopwatch since_given_;
  std::size_t collected_ = 0;  // So many of the shared bytes have been fetched.
  std::string inbox_;          // It holds the part that has come of the next answer.
  std::size_t delivered_ = 0;  // So many of the chunk's requests have had their answers.
};

}  // namespace supersched
