// From a path to weighted regions: what `import` and `optimize` both start with.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "compiler/assembly/code_regions.hpp"

namespace supersched::assembly {

struct SourceOptions {
  PreprocessorOptions preprocessor{};
  RegionOptions regions{};
  double exit_policy = 50;      ///< For the branches that have no counts.
  std::string branch_counts{};  ///< A path, or empty.
  std::string machine{};        ///< This is the path of corrections to the CPU's model, or empty.
  bool no_volatile = false;
  bool no_alias = false;
  bool standard_abi = false;
  bool reorder_only = false;
  /// If it is set, it adds what a compiler has said of the file.
  std::function<void(Listing&)> add_promises{};
};

struct SourceFile {
  /// The decoder outlives it. Throws InputError, naming the file.
  SourceFile(const std::string& path, Decoder& decoder, const SourceOptions& options);

  [[nodiscard]] Index instruction_count() const;

  Listing listing;
  std::vector<CodeRegion> regions;
  std::vector<const Statement*> barriers;  ///< These are in the functions asked for.
  std::set<std::string> unmatched;         ///< These corrections apply to no instruction.
  bool has_counts = false;
};

/// Their counts, as in "3 atomic, 1 inline assembly." or "none.", and then a line for each.
std::string describe_barriers(const SourceFile& source);

}  // namespace supersched::assembly
