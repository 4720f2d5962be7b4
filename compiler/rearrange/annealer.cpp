#include "compiler/rearrange/annealer.hpp"

#include <cmath>

namespace supersched::assembly {
namespace {

/// Temperatures are in cycles.
constexpr double kHottest = 0.22;
constexpr double kColdest = 0.1;
/// This is the price of a value that lives one place longer. It keeps registers free for gains.
constexpr double kStretchPrice = 0.004;
/// A move's window has up to two to this power of places.
constexpr int kLengths = 5;
/// A move takes its own bits from below here, and its registers from above.
constexpr int kRegisterBits = 56;
constexpr std::uint64_t kTicksPerMove = 20;
/// An imitation tries so many of the operations that should come next.
constexpr Index kMostTries = 6;

/// Takes the low bits of a random word.
std::uint32_t take(std::uint64_t& bits, int count) {
  const auto low = static_cast<std::uint32_t>(bits & ((std::uint64_t{1} << count) - 1));
  bits >>= count;
  return low;
}

}  // namespace

Annealer::Annealer(const RegionModel& model, Arrangement start, int stages, Budget& budget,
                   std::uint64_t seed)
    : model_(model),
      budget_(budget),
      now_(std::move(start)),
      sequence_(model, now_.places, stages),
      assignment_(model, now_, budget),
      timeline_(model, sequence_, budget),
      best_{now_, timeline_.measure()},
      random_(seed) {}

/// Each doubling of the window's length is about as likely.
Move Annealer::draw_move(std::uint64_t bits) const {
  const Index size = model_.size();
  const int doublings = 1 + static_cast<int>(take(bits, 8) % kLengths);
  const Index length = std::min<Index>(size, 2 + take(bits, doublings));
  const Index starts = model_.code.is_loop ? size : size - length + 1;
  return {static_cast<Index>(take(bits, 24) % starts), length, take(bits, 1) != 0,
          take(bits, 1) != 0};
}

bool Annealer::assign(std::uint32_t random) {
  if (assignment_.follow(sequence_.dragged(), random)) return true;
  sequence_.undo();
  assignment_.undo(sequence_.dragged());
  return false;
}

void Annealer::record() {
  const double cost = timeline_.measure();
  if (cost < best_.cost - kSameCost) best_ = {now_, cost};
}

void Annealer::imitate(std::span<const Index> order) {
  std::vector<Index> waiting(order.rbegin(), order.rend());
  for (Index place = 0; place < model_.size() && !budget_.exhausted();) {
    std::erase_if(waiting, [&](Index i) { return i >= model_.size() || now_.places[i] < place; });
    Index placed = 1;
    for (Index k = 1; k <= std::min(kMostTries, count_of(waiting)); ++k) {
      const Index length = now_.places[waiting.end()[-k]] - place + 1;
      budget_.charge(length);
      if (length == 1) break;
      if (!sequence_.make({place, length, true}) || !assign(0)) continue;
      placed = count_of(sequence_.dragged());
      break;
    }
    place += placed;
  }
  record();
}

void Annealer::anneal(std::int64_t moves, double bound) {
  const double cooling = std::pow(kColdest / kHottest, 1.0 / static_cast<double>(moves));
  std::exponential_distribution<float> energy;
  for (double heat = kHottest;
       moves-- > 0 && best_.cost > bound + kSameCost && !budget_.exhausted(); heat *= cooling) {
    budget_.charge(kTicksPerMove);
    const std::uint64_t bits = random_();
    const Move move = draw_move(bits);
    if (!sequence_.make(move)) continue;
    const double limit = heat * energy(random_) - kStretchPrice * sequence_.stretch();
    const double change = timeline_.change(move, limit);
    if (change > limit) {
      sequence_.undo();
      continue;
    }
    if (!assign(bits >> kRegisterBits)) continue;
    timeline_.commit();
    if (change < -kSameCost && timeline_.estimate() < best_.cost - kSameCost) record();
  }
}

Timed Annealer::wander(std::int64_t moves) {
  // With a fixed count, two operations would always end in the same order.
  for (moves += static_cast<std::int64_t>(random_() % 2); moves > 0; --moves) {
    if (sequence_.make(draw_move(random_()))) assign(static_cast<std::uint32_t>(random_()));
  }
  return {now_, timeline_.measure()};
}

}  // namespace supersched::assembly
