// Running the library without the GIL, within limits, and under Ctrl-C.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>

#include "python/bindings/bindings.hpp"

namespace supersched::python {

using Seconds = std::optional<double>;
using Work = std::optional<std::int64_t>;

struct Cancellation {
  std::atomic<bool> flag = false;
};

/// Releases the GIL for as long as it lives.
class Unlocked {
 public:
  Unlocked() : thread_(PyEval_SaveThread()) {}
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked();

 private:
  PyThreadState* thread_;
};

/// One call's limits, which Ctrl-C cancels if it is made on the main thread.
class Call {
 public:
  /// As on the command line, the default time holds only if there is no other limit.
  Call(Seconds time_limit, Work work_limit, Cancellation* cancel,
       double default_seconds = Limits{}.seconds);

  [[nodiscard]] const Limits& limits() const { return limits_; }

  /// Runs `work` without the GIL. Then it throws what Python's signal handlers raise.
  template <class Function>
  auto run(Function work) {
    std::optional<decltype(work())> answer;
    run_interruptibly([&] { answer.emplace(work()); });
    return *std::move(answer);
  }
  void run_interruptibly(const std::function<void()>& work);

 private:
  Cancellation own_;
  std::atomic<bool>* flag_;
  Limits limits_;
};

}  // namespace supersched::python

/// The keywords for a Call's arguments.
#define SUPERSCHED_LIMITS \
  nb::kw_only(), "time_limit"_a = nb::none(), "work_limit"_a = nb::none(), "cancel"_a = nb::none()
