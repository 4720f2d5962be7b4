// The options that import and optimize share.
#pragma once

#include <string>

#include "cli/options.hpp"
#include "workflows/assembly/source_file.hpp"

namespace supersched::cli {

/// Declares the promises and the corrections, which `cc` takes too.
void declare_model(Options& options, assembly::SourceOptions& source);

/// `optimize` and `cc` take this option.
void declare_reorder_only(Options& options, assembly::SourceOptions& source);

class AssemblyArguments {
 public:
  std::string file;
  std::string cpu;
  assembly::SourceOptions source;

  void declare(Options& options);

  /// Applies the rule for outputs again, now that the files which the source includes are known.
  void require_safe_outputs(const assembly::SourceFile& read) const;

 private:
  const Options* options_ = nullptr;
};

}  // namespace supersched::cli
