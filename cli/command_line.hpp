#pragma once

#include "cli/command.hpp"

namespace supersched::cli {

/// Runs the command that the arguments call, or prints help. Throws InputError for a wrong call.
ExitStatus run_command_line(int argc, const char* const* argv);

}  // namespace supersched::cli
