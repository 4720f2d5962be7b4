// The C preprocessor, as a compiler runs it on a .S file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/assembly/decoder.hpp"

namespace supersched::assembly {

struct PreprocessorOptions {
  std::vector<std::string> include_folders{};  ///< They also serve the assembler's .include.
  std::vector<std::string> defines{};          ///< Each is NAME or NAME=VALUE.
};

/// Whether a line starts as `#define` or `#include` does, which the assembler takes for a comment.
bool has_preprocessor_lines(std::string_view text);

/// Replaces the text's bytes, sets their origins, and returns the paths of the files that it
/// included. `folder` is the file's own. Throws InputError with the preprocessor's first error.
std::vector<std::string> preprocess(Text& text, const std::string& folder, const Cpu& cpu,
                                    std::span<const std::string> defines);

}  // namespace supersched::assembly
