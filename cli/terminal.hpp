// Standard output and standard error, shared with a progress bar.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "models/budget.hpp"

namespace supersched::cli {

/// To standard output. Throws std::system_error if that fails.
void print(std::string_view text);
void print_line(std::string_view text);
void flush_output();

/// "supersched: <message>" to standard error.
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
  double last_drawn_ = 0.2;
};

}  // namespace supersched::cli
