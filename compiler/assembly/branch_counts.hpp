// How often a listing's conditional branches went each way.
#pragma once

#include <map>
#include <string>

#include "compiler/assembly/listing.hpp"

namespace supersched::assembly {

struct BranchCount {
  double taken = 0;
  double not_taken = 0;
};

/// By the branch's place among the listing's lines.
using BranchCounts = std::map<Index, BranchCount>;

/// From records such as {"line": 120, "taken": 900, "not_taken": 100}. Those for one line add up.
/// Throws InputError, also if a line has no conditional branch.
BranchCounts read_branch_counts(const std::string& path, const Listing& listing);

}  // namespace supersched::assembly
