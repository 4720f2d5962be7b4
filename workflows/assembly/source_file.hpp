// From a path to weighted regions: what `import` and `optimize` both start with.
#pragma once

#include <string>
#include <vector>

#include "compiler/assembly/code_regions.hpp"

namespace supersched::assembly {

struct SourceOptions {
  PreprocessorOptions preprocessor{};
  RegionOptions regions{};
  double exit_policy = 50;      ///< For the branches that have no counts.
  std::string branch_counts{};  ///< A path, or empty.
};

struct SourceFile {
  /// The decoder outlives it. Throws InputError, naming the file.
  SourceFile(const std::string& path, const Decoder& decoder, const SourceOptions& options);

  Listing listing;
  std::vector<CodeRegion> regions;
  std::vector<const Statement*> barriers;  ///< These are in the functions asked for.
};

/// Their counts, as in "3 atomic, 1 inline assembly." or "none.", and then a line for each.
std::string describe_barriers(const SourceFile& source);

}  // namespace supersched::assembly
