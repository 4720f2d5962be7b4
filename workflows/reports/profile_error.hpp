// What a profile might have said of a branch (Chase et al., section 4.1).
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <vector>

#include "formats/branch_samples.hpp"

namespace supersched {

class ProfileError {
 public:
  /// There is at least one branch.
  explicit ProfileError(std::vector<BranchSamples> branches);

  /// The chance of a branch being taken, as measured on so many `inputs`, when it is truly
  /// `chance`. It picks a real branch, in proportion to the share of its samples that round to the
  /// same whole percentage, and averages samples drawn from it. If no sample rounds to that
  /// percentage, the nearest that one does stands in.
  [[nodiscard]] double measure(double chance, int inputs, std::mt19937_64& random) const;

 private:
  struct Candidate {
    std::size_t branch;
    double mass_so_far;
  };

  [[nodiscard]] const std::vector<Candidate>& candidates_near(double percent) const;

  std::vector<BranchSamples> branches_;
  std::array<std::vector<Candidate>, 101> by_percent_;
};

}  // namespace supersched
