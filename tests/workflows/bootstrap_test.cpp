#include "workflows/reports/bootstrap.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <doctest/doctest.h>

#include "learning/draw.hpp"

namespace supersched::testing {

namespace {

/// Gives the share of 500 suites of eight programs whose interval holds the true mean, which is 0.
double coverage(double (*sample)(Draw&)) {
  constexpr int kSuites = 500;
  Draw draw(7);
  std::vector<std::vector<double>> suites(kSuites, std::vector<double>(8));
  for (std::vector<double>& suite : suites)
    std::ranges::generate(suite, [&] { return sample(draw); });
  const auto held = std::ranges::count_if(estimate_means(suites, 1), [](const Estimate& estimate) {
    return estimate.interval->first <= 0 && estimate.interval->second >= 0;
  });
  return static_cast<double>(held) / kSuites;
}

double centred_exponential(Draw& draw) { return -std::log(1 - draw.share()) - 1; }

/// This is Box and Muller's method.
double standard_normal(Draw& draw) {
  const double radius = std::sqrt(-2 * std::log(1 - draw.share()));
  return radius * std::cos(2 * std::numbers::pi * draw.share());
}

}  // namespace

TEST_CASE("intervals over eight programs hold the true mean as often as the docs say") {
  CHECK(coverage(standard_normal) == doctest::Approx(0.95).epsilon(0.005));
  CHECK(coverage(centred_exponential) == doctest::Approx(0.90).epsilon(0.005));
}

TEST_CASE("an interval follows its seed, and not the other series") {
  const std::vector<double> losses{0.11, 0.23, 0.47, 0.05, 1.9, 0.31, 0.73, 0.02};
  const auto alone = estimate_means({losses}, 1).at(0).interval;
  const std::vector<Estimate> several =
      estimate_means({std::vector(8, 2.0), std::vector(8, std::nan("")), losses}, 1);
  CHECK(several.at(0).interval == std::pair(2.0, 2.0));
  CHECK_FALSE(several.at(1).mean);
  CHECK_FALSE(several.at(1).interval);
  CHECK(several.at(2).interval == alone);
  CHECK(estimate_means({losses}, 2).at(0).interval != alone);
}

TEST_CASE("four programs have a mean but no interval") {
  const Estimate estimate = estimate_means({{1, 2, 3, 6}}, 1).at(0);
  CHECK(estimate.mean == 3);
  CHECK_FALSE(estimate.interval);
}

}  // namespace supersched::testing
