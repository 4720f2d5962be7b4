#pragma once

#include <memory>

#include "cli/command.hpp"

namespace supersched::cli {

/// The command that the arguments call, with its options set. Null if they ask only for help or
/// the like, which is then printed. Throws InputError for a wrong call.
std::unique_ptr<Command> parse_command_line(int argc, const char* const* argv);

}  // namespace supersched::cli
