#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace supersched {

struct MergeReport {
  std::int64_t lines = 0;
  std::int64_t failed = 0;   ///< So many of those lines are errors.
  std::int64_t missing = 0;  ///< No file has so many of the indices below the last.
  std::int64_t torn = 0;     ///< So many lines are no JSON, and are left out.
  std::optional<std::int64_t> first_missing{};
};

/// Writes the lines of batches' files to `output` in order of index, one for each index. Throws
/// InputError, and writes nothing, if they come from different runs.
MergeReport merge_results(std::span<const std::string> paths, const std::string& output);

}  // namespace supersched
