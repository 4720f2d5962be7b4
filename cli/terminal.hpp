// Standard output and standard error, shared with a progress bar.
#pragma once

#include <optional>
#include <string_view>

#include "models/budget.hpp"

namespace supersched::cli {

/// These write to standard output, and throw std::system_error if that fails.
void print(std::string_view text);
void print_line(std::string_view text);
void flush_output();

/// Writes "supersched: <message>" to standard error.
void complain(std::string_view message);

/// One line on standard error, if that is a terminal and the work takes long enough to need it.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// `share` is from 0 to 1. Call it as often as is handy: it draws ten times a second.
  void show(std::optional<double> share, std::string_view detail);

 private:
  Stopwatch stopwatch_;
  static constexpr double kQuietSeconds = 0.2;  // A short run shows no bar.
  double last_drawn_ = kQuietSeconds;
};

}  // namespace supersched::cli
