// How real branches behave from one input to another.
#pragma once

#include <string>
#include <vector>

namespace supersched {

/// One branch: the percentage of times that it was taken, on each input. It is never empty.
using BranchSamples = std::vector<double>;

/// Reads a file with one branch a line, as an array of percentages. Throws InputError.
std::vector<BranchSamples> read_branch_samples(const std::string& path);

/// Gives the branches of instances/branch-samples.jsonl.
std::vector<BranchSamples> builtin_branch_samples();

}  // namespace supersched
