// The options that `solve` and `certify` share.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "cli/batch_arguments.hpp"
#include "solver/solver.hpp"

namespace supersched::cli {

class SolveArguments {
 public:
  /// It has the form of solve_block().
  using Solve = std::function<Result(const Block&, const Machine&, const SolveOptions&,
                                     const Result* earlier)>;

  void declare(Options& options);

  /// Runs the batch. `own_settings` are those of the command's own options that change a line.
  ExitStatus run(std::string_view command, std::string_view own_settings, const Solve& solve);

 private:
  [[nodiscard]] Result run_task(const Solve& solve, const Block& block, const Task& task) const;

  BatchArguments arguments_;
  SolveOptions base_;
  std::string engine_ = "auto";
  int megabytes_ = 500;
  bool verbose_ = false;
};

}  // namespace supersched::cli
