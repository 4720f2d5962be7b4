#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace supersched {

struct MergeReport {
  std::int64_t lines = 0;
  std::int64_t failed = 0;   ///< Of those lines.
  std::int64_t missing = 0;  ///< Indices below the last that no file has.
  std::int64_t torn = 0;     ///< Lines that are no JSON, and so left out.
  std::optional<std::int64_t> first_missing{};
};

/// Gives `write` the lines of batches' files in order of index, one for each index. Throws
/// InputError if they come from different runs; for different settings, before the first line.
MergeReport merge_results(std::span<const std::string> paths,
                          const std::function<void(std::string_view)>& write);

/// The same into a file, which must not have anything in it unless `overwrite` is set.
MergeReport merge_results(std::span<const std::string> paths, const std::string& output,
                          bool overwrite);

}  // namespace supersched
