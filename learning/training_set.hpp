// The blocks that `train` and `tune` learn from.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/problem.hpp"
#include "workflows/batch/batch.hpp"

namespace supersched {

/// Which blocks to learn from.
struct Selection {
  std::vector<std::string> left_out_groups{};
  int most_instructions = 200;
};

/// Gets a share from 0 to 1, and what is being done.
using TrainingProgress = std::function<void(double share, std::string_view stage)>;

/// How a training runs, whatever it learns.
struct TrainingRun {
  int jobs = 1;
  Limits limits{};  ///< For labelling each case.
  std::uint64_t seed = 1;
  TrainingProgress on_progress = [](double /*share*/, std::string_view /*stage*/) {};
};

/// Each block on each machine is a case.
class TrainingSet {
 public:
  /// Throws InputError at a bad block or a treegion, and if no block is selected.
  TrainingSet(std::span<const std::string> paths, std::vector<Machine> machines,
              const Selection& selection);

  [[nodiscard]] std::int64_t size() const { return std::ssize(blocks_) * std::ssize(machines_); }
  [[nodiscard]] std::int64_t block_count() const { return std::ssize(blocks_); }
  /// Parsed afresh, because a machine's classes may fill in latencies.
  [[nodiscard]] Block block(std::int64_t c) const;
  [[nodiscard]] const Machine& machine(std::int64_t c) const {
    return machines_[c % machines_.size()];
  }
  [[nodiscard]] std::int64_t block_number(std::int64_t c) const {
    return c / std::ssize(machines_);
  }
  [[nodiscard]] const std::string& group(std::int64_t c) const {
    return blocks_[block_number(c)].group;
  }

  /// "1200 blocks of lua, zlib on ideal-4", with how many were too large.
  [[nodiscard]] std::string description() const;

  /// Runs `work(case, limits)` on each case in a batch's workers, and gives `use(case, bytes)` what
  /// it returned, in order. A failure is thrown, since a model must not depend on luck.
  void for_each_case(const TrainingRun& run,
                     const std::function<std::string(std::int64_t, const Limits&)>& work,
                     const std::function<void(std::int64_t, std::string_view)>& use,
                     const std::function<void(double share)>& on_progress) const;

 private:
  struct Stored {
    Format format;
    std::string text;
    std::string group;
  };

  std::vector<Stored> blocks_;
  std::vector<Machine> machines_;
  std::int64_t too_large_ = 0;
};

}  // namespace supersched
