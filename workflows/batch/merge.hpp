#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace supersched {

struct MergeReport {
  std::int64_t lines = 0;
  std::int64_t failed = 0;   ///< So many of those lines are errors.
  std::int64_t missing = 0;  ///< So many results before the last are in no file.
  std::int64_t torn = 0;     ///< So many lines are no JSON, and are left out.
  std::optional<std::int64_t> first_missing{};
  bool filtered = false;  ///< Then the first missing index may be a later one.
};

/// Writes the lines of batches' files to `output` in order of index, one for each index. Throws
/// InputError, and writes nothing, if they come from different runs.
MergeReport merge_results(std::span<const std::string> paths, const std::string& output);

}  // namespace supersched
