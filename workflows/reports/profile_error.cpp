#include "workflows/reports/profile_error.hpp"

#include <algorithm>
#include <cmath>

namespace supersched {

ProfileError::ProfileError(std::vector<BranchSamples> branches) : branches_(std::move(branches)) {
  for (std::size_t b = 0; b < branches_.size(); ++b) {
    for (const double sample : branches_[b]) {
      std::vector<Candidate>& candidates = by_percent_[std::lround(sample)];
      if (candidates.empty() || candidates.back().branch != b) {
        candidates.push_back({b, candidates.empty() ? 0 : candidates.back().mass_so_far});
      }
      candidates.back().mass_so_far += 1 / static_cast<double>(branches_[b].size());
    }
  }
}

auto ProfileError::candidates_near(double percent) const -> const std::vector<Candidate>& {
  const auto whole = static_cast<int>(std::lround(percent));
  for (int distance = 0;; ++distance) {
    for (const int near : {std::max(whole - distance, 0), std::min(whole + distance, 100)}) {
      if (!by_percent_[near].empty()) return by_percent_[near];
    }
  }
}

// The standard's distributions differ between libraries, and a seed must not.
double ProfileError::measure(double chance, int inputs, std::mt19937_64& random) const {
  const std::vector<Candidate>& candidates = candidates_near(100 * chance);
  const double mass = static_cast<double>(random() >> 11) * 0x1p-53 * candidates.back().mass_so_far;
  const BranchSamples& samples =
      branches_[std::ranges::lower_bound(candidates, mass, {}, &Candidate::mass_so_far)->branch];
  double sum = 0;
  for (int input = 0; input < inputs; ++input) sum += samples[random() % samples.size()];
  return std::min(sum / inputs / 100, 1.0);
}

}  // namespace supersched
