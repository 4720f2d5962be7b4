#include "learning/training_set.hpp"

#include <algorithm>
#include <array>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "formats/machine_file.hpp"
#include "learning/genitor.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch_folder.hpp"

namespace supersched::testing {
namespace {

/// Each block's name is its position.
std::string numbered_blocks(int count) {
  std::string text;
  for (int k = 0; k < count; ++k) {
    text += fmt::format(R"({{"name": "{}", "instructions": [{{"class": "integer"}}]}})", k) + "\n";
  }
  return text;
}

std::vector<int> sample_of(const std::string& path, int most_blocks, std::uint64_t seed) {
  const TrainingSet set({&path, 1}, {load_machine("ideal-1")},
                        {.most_blocks = most_blocks, .seed = seed});
  std::vector<int> positions;
  for (std::int64_t c = 0; c < set.size(); ++c) positions.push_back(std::stoi(set.block(c).name));
  return positions;
}

}  // namespace

TEST_CASE("a large input is sampled uniformly, in order, and the same way for the same seed") {
  const ScratchFolder folder;
  const std::string path = folder.write("b.jsonl", numbered_blocks(8));
  CHECK(sample_of(path, 8, 1) == std::vector{0, 1, 2, 3, 4, 5, 6, 7});
  CHECK(sample_of(path, 4, 5) == sample_of(path, 4, 5));
  std::array<int, 8> times_kept{};
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    const std::vector<int> sample = sample_of(path, 2, seed);
    REQUIRE(sample.size() == 2);
    REQUIRE(sample[0] < sample[1]);
    for (const int position : sample) ++times_kept.at(position);
  }
  // Each count has a mean of 250 and a standard deviation of 14.
  CHECK(std::ranges::min(times_kept) > 205);
  CHECK(std::ranges::max(times_kept) < 295);
}

TEST_CASE("a bad block is refused even if the sample is full") {
  const ScratchFolder folder;
  const std::string path =
      folder.write("b.jsonl", numbered_blocks(50) + R"({"instructions": [{"class": "odd"}]})");
  CHECK(refusal_of([&] { sample_of(path, 1, 1); }).find("b.jsonl:51") != std::string::npos);
}

TEST_CASE("tuning on several threads gives what it gives on one") {
  const std::string path = SUPERSCHED_SOURCE_DIR "/instances/samples/zlib.jsonl";
  const TrainingSet set({&path, 1}, std::vector(8, load_machine("ideal-2")),
                        {.most_instructions = 12});
  REQUIRE(set.size() > 1000);
  const auto best_cost = [&](int threads) {
    return tune_polynomial(set, {.population = 2, .generations = 1}, threads, [](double) {})
        .population.front()
        .cost;
  };
  CHECK(best_cost(2) == best_cost(1));
}

}  // namespace supersched::testing
