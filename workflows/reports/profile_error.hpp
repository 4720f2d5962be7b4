// What a profile might have said of a branch (Chase et al., section 4.1).
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "formats/branch_samples.hpp"
#include "learning/draw.hpp"

namespace supersched {

class ProfileError {
 public:
  /// There is at least one branch.
  explicit ProfileError(std::vector<BranchSamples> branches) : branches_(std::move(branches)) {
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

  /// Gives the chance of a branch being taken, as measured on so many `inputs`, when it is truly
  /// `chance`. It picks a real branch, in proportion to the share of its samples that round to the
  /// same whole percentage, and averages samples drawn from it. If no sample rounds to that
  /// percentage, the nearest that one does stands in.
  [[nodiscard]] double measure(double chance, int inputs, Draw& draw) const {
    const std::vector<Candidate>& candidates = candidates_near(100 * chance);
    const double mass = draw.share() * candidates.back().mass_so_far;
    const BranchSamples& samples =
        branches_[std::ranges::lower_bound(candidates, mass, {}, &Candidate::mass_so_far)->branch];
    double sum = 0;
    for (int input = 0; input < inputs; ++input) sum += samples[draw.below(samples.size())];
    return std::min(sum / inputs / 100, 1.0);
  }

 private:
  struct Candidate {
    std::size_t branch;
    double mass_so_far;
  };

  [[nodiscard]] const std::vector<Candidate>& candidates_near(double percent) const {
    const auto whole = static_cast<int>(std::lround(percent));
    for (int distance = 0;; ++distance) {
      for (const int near : {std::max(whole - distance, 0), std::min(whole + distance, 100)}) {
        if (!by_percent_[near].empty()) return by_percent_[near];
      }
    }
  }

  std::vector<BranchSamples> branches_;
  std::array<std::vector<Candidate>, 101> by_percent_;
};

}  // namespace supersched
