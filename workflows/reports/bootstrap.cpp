#include "workflows/reports/bootstrap.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>
#include <fmt/format.h>

#include "learning/draw.hpp"

namespace supersched {
namespace {

constexpr std::size_t kResamples = 10'000;
constexpr double kUpperQuantile = 0.975;

/// Gives the share of the resampled means that lies beyond each end of the interval. Those means
/// vary by a factor (n - 1) / n less than real ones, and their spread is itself an estimate.
double tail_share(double n) {
  const double t = quantile(boost::math::students_t(n - 1), kUpperQuantile);
  return std::erfc(t * std::sqrt(n / (n - 1)) / std::numbers::sqrt2) / 2;
}

/// Gives each series's sum in each resample.
std::vector<std::vector<double>> resampled_sums(const std::vector<std::vector<double>>& samples,
                                                std::uint64_t seed) {
  std::vector<std::vector<double>> sums(samples.size(), std::vector<double>(kResamples));
  std::vector<double> times_drawn(samples.front().size());
  Draw draw(seed);
  for (std::size_t r = 0; r < kResamples; ++r) {
    std::ranges::fill(times_drawn, 0);
    for (std::size_t k = 0; k < times_drawn.size(); ++k)
      ++times_drawn[draw.below(times_drawn.size())];
    for (std::size_t s = 0; s < samples.size(); ++s) {
      sums[s][r] =
          std::transform_reduce(times_drawn.begin(), times_drawn.end(), samples[s].begin(), 0.0);
    }
  }
  return sums;
}

}  // namespace

std::vector<Estimate> estimate_means(const std::vector<std::vector<double>>& samples,
                                     std::uint64_t seed) {
  std::vector<Estimate> estimates(samples.size());
  const std::size_t programs = samples.empty() ? 0 : samples.front().size();
  const auto n = static_cast<double>(programs);
  for (std::size_t s = 0; s < samples.size(); ++s) {
    const double mean = std::accumulate(samples[s].begin(), samples[s].end(), 0.0) / n;
    if (std::isfinite(mean)) estimates[s].mean = mean;
  }
  if (programs < kFewestProgramsForInterval) return estimates;

  std::vector<std::vector<double>> sums = resampled_sums(samples, seed);
  const auto beyond = static_cast<std::ptrdiff_t>(tail_share(n) * kResamples);
  for (std::size_t s = 0; s < samples.size(); ++s) {
    if (!estimates[s].mean) continue;
    const auto ranked = [&](auto place) {
      std::ranges::nth_element(sums[s], place);
      return *place / n;
    };
    estimates[s].interval = {ranked(sums[s].begin() + beyond), ranked(sums[s].end() - 1 - beyond)};
  }
  return estimates;
}

std::string describe_intervals(std::size_t programs, std::uint64_t seed) {
  if (programs < kFewestProgramsForInterval) {
    return fmt::format("An interval needs {} groups.", kFewestProgramsForInterval);
  }
  return fmt::format(
      "Intervals are 95% expanded percentile bootstrap intervals, from {} resamples of the {} "
      "groups with seed {}.",
      kResamples, programs, seed);
}

}  // namespace supersched
