// Runs a compiler with `optimize` between its assembly and its assembler.
#pragma once

#include <optional>

#include "compiler/assembly/process.hpp"
#include "workflows/assembly/optimize.hpp"

namespace supersched::assembly {

struct LaunchOptions {
  std::string cpu{};  ///< If it is empty, the compiler's options name it.
  SourceOptions source{};
  double growth_percent = 8;
  std::uint64_t effort = 32;  ///< A file has so many steps for each instruction. No clock is read.
};

/// Gives the compiler's status, or nothing if the command is to run as it is and has not.
/// Throws InputError if the options name a CPU that cannot be scheduled for.
std::optional<int> launch(const Words& command, const LaunchOptions& options,
                          const Complaint& warn);

}  // namespace supersched::assembly
