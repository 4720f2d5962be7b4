// Seeded random choices that are the same with every standard library, whose distributions differ.
#pragma once

#include <cstdint>
#include <random>
#include <utility>
#include <vector>

namespace supersched {

class Draw {
 public:
  /// Each `stream` of a seed has numbers of its own.
  explicit Draw(std::uint64_t seed, std::uint64_t stream = 0)
      : engine_(seed + stream * 0x9E3779B97F4A7C15U) {}

  /// Draws from 0 to `count` - 1.
  std::size_t below(std::size_t count) { return engine_() % count; }
  /// Draws a number that is at least 0 and under 1.
  double share() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace supersched
