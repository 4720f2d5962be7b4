// The options that import and optimize share.
#pragma once

#include <string>

#include "cli/options.hpp"
#include "workflows/assembly/source_file.hpp"

namespace supersched::cli {

struct AssemblyArguments {
  std::string file;
  std::string cpu;
  assembly::SourceOptions source;

  void declare(Options& options);

  /// Throws InputError if the path cannot be written, or is one of the files read.
  void require_new(const std::string& path) const;
};

}  // namespace supersched::cli
