// Python runs a signal's handler only between bytecodes, so it would not see Ctrl-C until a solve
// ended. While the main thread is in the library, our own handler therefore stands before
// Python's: it cancels the call, and passes the signal on. That costs two system calls, where a
// watching thread would cost more than most solves do.
#include "python/bindings/call.hpp"

#include <csignal>

#include <cxxabi.h>
#include <unistd.h>

namespace supersched::python {
namespace {

using SignalAction = struct sigaction;

unsigned long main_thread = 0;
std::atomic<std::atomic<bool>*> flag_to_set = nullptr;
std::atomic<int> handlers_running = 0;  // A signal may land on any thread.
SignalAction pythons_action{};

void on_interrupt(int number, siginfo_t* info, void* context) {
  ++handlers_running;
  // Python's comes first, so that the exception is pending by the time the call returns.
  (pythons_action.sa_flags & SA_SIGINFO) != 0 ? pythons_action.sa_sigaction(number, info, context)
                                              : pythons_action.sa_handler(number);
  if (std::atomic<bool>* const flag = flag_to_set) *flag = true;
  --handlers_running;
}

/// Calls nest when a Python heuristic asks for labels. The innermost is cancelled, and its
/// exception ends the others.
class InterruptWatch {
 public:
  explicit InterruptWatch(std::atomic<bool>* flag) : outer_(flag_to_set.exchange(flag)) {
    SignalAction present{};
    sigaction(SIGINT, nullptr, &present);
    if (present.sa_sigaction == on_interrupt || present.sa_handler == SIG_IGN ||
        present.sa_handler == SIG_DFL) {
      return;
    }
    pythons_action = present;
    present.sa_sigaction = on_interrupt;
    present.sa_flags |= SA_SIGINFO;
    installed_ = sigaction(SIGINT, &present, nullptr) == 0;
  }
  InterruptWatch(const InterruptWatch&) = delete;
  InterruptWatch& operator=(const InterruptWatch&) = delete;

  ~InterruptWatch() {
    if (installed_) {
      SignalAction replaced{};
      sigaction(SIGINT, &pythons_action, &replaced);
      // A Python heuristic may have set a handler of its own meanwhile.
      if (replaced.sa_sigaction != on_interrupt) sigaction(SIGINT, &replaced, nullptr);
    }
    flag_to_set = outer_;
    while (handlers_running > 0) sched_yield();
  }

 private:
  std::atomic<bool>* outer_;
  bool installed_ = false;
};

void run_signal_handlers() {
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

}  // namespace

Unlocked::~Unlocked() {
  try {
    PyEval_RestoreThread(thread_);
  } catch (const abi::__forced_unwind&) {
    // The interpreter has ended, and ends this daemon thread. Unwinding it would abort the process.
    for (;;) pause();
  }
}

Call::Call(Seconds time_limit, Work work_limit, Cancellation* cancel, double default_seconds)
    : flag_(&(cancel != nullptr ? *cancel : own_).flag),
      limits_{time_limit.value_or(work_limit ? kNoTimeLimit : default_seconds),
              work_limit ? static_cast<std::uint64_t>(*work_limit) : kNoWorkLimit, flag_} {
  if (!(limits_.seconds >= 0)) throw InputError("time_limit must be 0 or more seconds");
  if (work_limit.value_or(0) < 0) throw InputError("work_limit must be 0 or more steps");
}

void Call::run_interruptibly(const std::function<void()>& work) {
  own_.flag = false;
  std::optional<InterruptWatch> watch;
  if (PyThread_get_thread_ident() == main_thread) watch.emplace(flag_);
  run_signal_handlers();
  {
    const Unlocked unlocked;
    work();
  }
  run_signal_handlers();
}

void bind_cancellation(nb::module_& module) {
  main_thread = nb::cast<unsigned long>(
      nb::module_::import_("threading").attr("main_thread")().attr("ident"));
  nb::class_<Cancellation>(module, "Cancellation",
                           "Stops the calls that were given it as `cancel`, on any thread. They "
                           "return their best so far.")
      .def(nb::init())
      .def(
          "cancel", [](Cancellation& self) { self.flag = true; },
          "Stops those that are running, and any later ones.")
      .def_prop_ro("cancelled", [](const Cancellation& self) { return self.flag.load(); });
}

}  // namespace supersched::python
