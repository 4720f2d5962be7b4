// The blocks that `train` and `tune` learn from. They are held in memory, so a large input is
// sampled.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/block_filter.hpp"
#include "formats/record.hpp"
#include "learning/draw.hpp"
#include "models/problem.hpp"

namespace supersched {

struct TrainingSelection {
  std::vector<std::string> left_out_groups{};
  int most_instructions = 200;
  int most_blocks = 20'000;  ///< Of more than this many, a uniform random sample is taken.
  std::uint64_t seed = 1;
  std::string latency_attribute{};  ///< This DOT attribute holds latencies, if one is named.
  BlockFilter filter{};
};

/// Each block on each machine is a case. Cases are numbered from 0, in the order of the input.
class TrainingSet {
 public:
  /// Throws InputError at a bad block or a treegion, sampled or not, and if no block is selected.
  TrainingSet(std::span<const std::string> paths, std::vector<Machine> machines,
              const TrainingSelection& selection);

  [[nodiscard]] std::int64_t size() const { return std::ssize(blocks_) * std::ssize(machines_); }
  /// The block is parsed afresh, because a machine's classes may fill in its latencies.
  [[nodiscard]] Block block(std::int64_t c) const;
  [[nodiscard]] const Machine& machine(std::int64_t c) const {
    return machines_[c % machines_.size()];
  }
  [[nodiscard]] Problem problem(std::int64_t c) const { return make_problem(block(c), machine(c)); }
  [[nodiscard]] std::int64_t block_number(std::int64_t c) const {
    return c / std::ssize(machines_);
  }
  [[nodiscard]] const std::string& group(std::int64_t c) const {
    return blocks_[block_number(c)].group;
  }

  /// Gives, say, "1200 blocks of lua, zlib on ideal-4", with how many others were left out.
  [[nodiscard]] std::string description() const;

 private:
  struct Stored {
    std::int64_t position;
    Format format;
    std::string text;
    std::string group;
  };

  std::vector<Stored> blocks_;
  std::vector<Machine> machines_;
  std::string latency_attribute_;
  std::int64_t eligible_ = 0;
  std::int64_t too_large_ = 0;
};

/// Gives the graph as another program or profile might have it: with other exit weights, and a few
/// instructions slower, serializing or not pipelined. A block with pins keeps all but its weights.
Block vary_block(Block block, Draw& draw);

}  // namespace supersched
