// The forms in which a command writes its report.
#pragma once

#include <span>
#include <string>

#include "cli/options.hpp"
#include "models/machine.hpp"
#include "workflows/output/report.hpp"

namespace supersched::cli {

class ReportOutput {
 public:
  /// Adds --json, --csv, --html and --svg. The options must outlive this.
  void declare(Options& options, bool& json);

  /// Whether some option asks for a form that only a report has.
  [[nodiscard]] bool is_asked_for() const { return csv_ || !html_.empty() || !svg_.empty(); }

  /// Throws InputError if the report could not be written, so that no long run is wasted.
  void check(std::span<const Machine> machines) const;

  /// Adds the command line, and writes each form that is asked for.
  void write(Report report) const;

 private:
  const Options* options_ = nullptr;
  bool csv_ = false;
  std::string html_;
  std::string svg_;
};

}  // namespace supersched::cli
