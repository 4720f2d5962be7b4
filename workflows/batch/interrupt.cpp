#include "workflows/batch/interrupt.hpp"

namespace supersched {

InterruptGuard::InterruptGuard() {
  current_ = &*state_;
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (std::size_t k = 0; k < kSignals.size(); ++k)
    ::sigaction(kSignals[k], &action, &previous_[k]);
}

InterruptGuard::~InterruptGuard() {
  for (std::size_t k = 0; k < kSignals.size(); ++k)
    ::sigaction(kSignals[k], &previous_[k], nullptr);
}

void InterruptGuard::ignore_signals() {
  for (const int number : kSignals) std::signal(number, SIG_IGN);
}

void InterruptGuard::on_signal(int number) {
  State& state = *current_;
  state.signal = number;
  state.raised = true;
}

}  // namespace supersched
