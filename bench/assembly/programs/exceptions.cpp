// Unwinds through frames that hold values in callee-saved registers and run destructors.
#include <algorithm>
#include <atomic>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "digest.h"

namespace {

thread_local long frames_left;
std::atomic<long> frames_entered;

struct Frame {
  std::vector<double>& trail;
  double value;

  ~Frame() {
    trail.push_back(value);
    ++frames_left;
  }
};

// NOLINTNEXTLINE(misc-no-recursion)
[[gnu::noinline]] double descend(std::vector<double>& trail, int depth, long a, double x) {
  ++frames_entered;
  const long b = a * 31 + depth;
  const double y = x * 1.25 + static_cast<double>(b % 7);
  const Frame frame{trail, y / (x + 3)};
  if (depth == 0) throw std::range_error(std::to_string(b));
  try {
    return descend(trail, depth - 1, b ^ (a >> 3), y - x / 3) * y;
  } catch (const std::range_error& error) {
    if (depth % 4 != 0) throw;
    throw std::range_error(error.what() + std::to_string(b * a % 1000) + std::to_string(y * x));
  }
}

}  // namespace

void run_exceptions() {
  std::vector<double> trail;
  std::map<std::string, int> messages;
  for (int depth = 0; depth < 9; ++depth) {
    try {
      descend(trail, depth, depth + 5, 0.5 * depth);
    } catch (const std::exception& error) {
      messages[error.what()] = depth;
    }
  }
  std::stable_sort(trail.begin(), trail.end());
  trail.push_back(static_cast<double>(frames_left * frames_entered));
  digest("trail", trail.data(), trail.size() * sizeof(double));
  for (const auto& [message, depth] : messages) digest("caught", message.data(), message.size());
}
