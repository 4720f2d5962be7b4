#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <limits>

namespace supersched {

inline constexpr double kNoTimeLimit = std::numeric_limits<double>::infinity();
inline constexpr std::uint64_t kNoWorkLimit = std::numeric_limits<std::uint64_t>::max();

/// When to give up on one block: at whichever comes first.
struct Limits {
  double seconds = 10;
  /// Search steps. With no time limit, the same input and seed give the same output.
  std::uint64_t work = kNoWorkLimit;
  /// Set it, from any thread or a signal handler, to get the best answer so far.
  const std::atomic<bool>* cancel = nullptr;
};

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// What is left of some Limits. A search step is about a microsecond's work, and callers charge
/// the finer ticks, each about one visit to an instruction or an edge.
class Budget {
 public:
  static constexpr std::uint64_t kTicksPerStep = 256;

  explicit Budget(const Limits& limits, Stopwatch since = {}) : limits_(limits), since_(since) {}

  void charge(std::uint64_t ticks) { ticks_ += ticks; }

  /// Once true, it stays true. It is cheap: the clock is read only after some work.
  [[nodiscard]] bool exhausted() {
    if (ticks_ >= next_look_) look();
    return exhausted_;
  }

  /// Reads the clock now, and passes over the limit on work.
  [[nodiscard]] bool out_of_time() {
    const bool out = seconds() >= limits_.seconds ||
                     (limits_.cancel != nullptr && limits_.cancel->load(std::memory_order_relaxed));
    exhausted_ = exhausted_ || out;
    return out;
  }

  [[nodiscard]] std::uint64_t ticks() const { return ticks_; }
  [[nodiscard]] std::uint64_t steps() const { return ticks_ / kTicksPerStep; }
  [[nodiscard]] double seconds() const { return since_.seconds(); }
  [[nodiscard]] const Limits& limits() const { return limits_; }

 private:
  static constexpr std::uint64_t kTicksPerLook = 16 * kTicksPerStep;

  void look() {
    next_look_ = ticks_ + kTicksPerLook;
    exhausted_ = exhausted_ || steps() >= limits_.work || out_of_time();
  }

  Limits limits_;
  Stopwatch since_;
  std::uint64_t ticks_ = 0;
  std::uint64_t next_look_ = 0;
  bool exhausted_ = false;
};

}  // namespace supersched
