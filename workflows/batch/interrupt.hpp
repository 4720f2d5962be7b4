#pragma once

#include <array>
#include <atomic>
#include <csignal>

#include "workflows/batch/shared.hpp"

namespace supersched {

/// While it lives, SIGINT and SIGTERM set a flag that this process and its forks all see.
class InterruptGuard {
 public:
  InterruptGuard() {
    current_ = &*state_;
    struct sigaction action {};
    action.sa_handler = on_signal;
    action.sa_flags = SA_RESTART;
    for (std::size_t k = 0; k < kSignals.size(); ++k)
      ::sigaction(kSignals[k], &action, &previous_[k]);
  }

  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;

  ~InterruptGuard() {
    for (std::size_t k = 0; k < kSignals.size(); ++k)
      ::sigaction(kSignals[k], &previous_[k], nullptr);
  }

  [[nodiscard]] const std::atomic<bool>& flag() const { return state_->raised; }
  [[nodiscard]] bool raised() const { return state_->raised; }
  [[nodiscard]] int signal() const { return state_->signal; }

  /// A worker calls this, since it also gets the signals of its parent's terminal or job.
  static void ignore_signals() {
    for (const int number : kSignals) std::signal(number, SIG_IGN);
  }

 private:
  struct State {
    std::atomic<bool> raised;
    std::atomic<int> signal;
  };
  static constexpr std::array kSignals{SIGINT, SIGTERM};

  static void on_signal(int number) {
    State& state = *current_;
    state.signal = number;
    state.raised = true;
  }

  static inline std::atomic<State*> current_ = nullptr;
  Shared<State> state_;
  std::array<struct sigaction, kSignals.size()> previous_{};
};

}  // namespace supersched
