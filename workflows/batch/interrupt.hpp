#pragma once

#include <array>
#include <atomic>
#include <csignal>

#include "workflows/batch/shared.hpp"

namespace supersched {

/// While it lives, SIGINT and SIGTERM set a flag that this process and its forks all see.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();

  [[nodiscard]] const std::atomic<bool>& flag() const { return state_->raised; }
  [[nodiscard]] bool raised() const { return state_->raised; }
  [[nodiscard]] int signal() const { return state_->signal; }

  /// A worker calls this, since it also gets the signals of its parent's terminal or job.
  static void ignore_signals();

 private:
  struct State {
    std::atomic<bool> raised;
    std::atomic<int> signal;
  };
  static constexpr std::array kSignals{SIGINT, SIGTERM};

  static void on_signal(int number);

  static inline std::atomic<State*> current_ = nullptr;
  Shared<State> state_;
  std::array<struct sigaction, kSignals.size()> previous_{};
};

}  // namespace supersched
