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

/// They are keyed by the branch's line, so all the branches of one macro's call share theirs.
using BranchCounts = std::map<Index, BranchCount>;

/// From records such as {"line": 120, "taken": 900, "not_taken": 100}. Those for one line add up.
/// Throws InputError, also if there is no record or a line has no conditional branch.
BranchCounts read_branch_counts(const std::string& path, const Listing& listing);

}  // namespace supersched::assembly
