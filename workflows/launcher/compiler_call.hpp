// A command line of clang or GCC, as far as a launcher must understand it.
#pragma once

#include <optional>
#include <string_view>

#include "compiler/assembly/process.hpp"

namespace supersched::assembly {

struct CompilerCall {
  /// Gives nothing unless it compiles C or C++ files to objects or to assembly, and does no more.
  static std::optional<CompilerCall> of(const Words& command);

  /// The rest of the last option that starts so.
  [[nodiscard]] std::optional<std::string> value_of(std::string_view start) const;
  [[nodiscard]] std::string output_of(const std::string& source) const;

  Words options;       ///< They start with the compiler, and name no input or output.
  Words side_outputs;  ///< These options write other files, such as those of dependencies.
  Words language;      ///< It is -x and its value, or empty.
  Words sources;
  std::string output;
  bool assembles = true;
};

}  // namespace supersched::assembly
