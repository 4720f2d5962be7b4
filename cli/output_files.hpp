// The one rule for every file that a command writes. Nothing that the command reads is replaced.
// Any other file is replaced only with --overwrite, or if it is of the kind that the option writes.
//
//   options.add("--html FILE", html, "The page").writes(OutputKind::kPage);
//   ...
//   write_file(html, text);
#pragma once

#include <string>
#include <string_view>

#include "cli/options.hpp"

namespace supersched::cli {

/// Applies the rule to the options' present values, and throws InputError if it is broken. The
/// inputs are the other options whose value is called FILE, M (a machine) or H (a heuristic).
/// This runs before every command, which calls it again only if it works out a path itself.
void require_safe_outputs(const Options& options);

/// Applies the rule to one file that no option names.
void require_safe_output(const Options& options, OutputKind kind, const std::string& path);

/// Writes the file whole or not at all; "-" is standard output. Throws std::system_error.
void write_file(const std::string& path, std::string_view text);

}  // namespace supersched::cli
