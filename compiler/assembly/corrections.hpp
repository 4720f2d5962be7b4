// A user's corrections to LLVM's model of a CPU. docs/assembly.md defines the file.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/assembly/listing.hpp"

namespace supersched::assembly {

struct Correction {
  std::string pattern;
  std::string class_name{};  ///< If it is empty, the instruction keeps its class.
  std::optional<Cycle> latency{};
};

/// Changes the machine as the file says, and gives its corrections to instructions. Throws
/// InputError.
std::vector<Correction> read_corrections(const std::string& path, Machine& machine);

/// Every correction that matches an operation applies, in their order. So do the classes'
/// latencies.
/// Gives the patterns that match nothing.
std::set<std::string> apply_corrections(std::span<const Correction> corrections, Listing& listing);

}  // namespace supersched::assembly
