// Files that a command writes whole, and those that it reads beside its blocks.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "cli/output_files.hpp"

namespace supersched::cli {

/// Call it before the work, so that a slip does not cost the run. Throws InputError if the path is
/// a folder, or is in no folder.
void require_writable(const std::string& path);

/// The same for a page or a drawing, which must also not replace one of the `others`, or what looks
/// like a file of blocks. An empty path passes.
void require_safe_to_write(const std::string& path,
                           std::initializer_list<std::vector<std::string>> others);

}  // namespace supersched::cli
