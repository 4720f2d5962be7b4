// The man page and bash completion, made from the commands' own declarations.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace supersched::cli {

inline constexpr std::string_view kProgramSummary =
    "An exact instruction scheduler for superblocks, basic blocks and treegions";

inline constexpr std::string_view kProgramExamples =
    "# Find and prove the best schedule of every block\n"
    "supersched solve blocks.jsonl --machine realistic-4\n"
    "# A command's options and examples\n"
    "supersched solve --help";

std::string man_page();
std::string bash_completion();

/// Gives the lines that are not blank, without the space that they start with.
std::vector<std::string_view> lines_of(std::string_view text);

}  // namespace supersched::cli
