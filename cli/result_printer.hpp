#pragma once

#include <string>

#include "cli/batch_arguments.hpp"
#include "models/result.hpp"

namespace supersched::cli {

/// Runs a batch that gives a Result for each block, and prints it: with --json a line a block, and
/// otherwise the chart of a lone block, or the summary of several. `find` runs in the workers.
/// A result that is `feasible` or `unknown` may be tried again only if `improvable`.
ExitStatus run_for_results(const BatchArguments& arguments, const std::string& settings,
                           bool improvable,
                           const std::function<Result(const Block&, const Task&)>& find);

}  // namespace supersched::cli
