#include "cli/report_output.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/format.h>

#include "cli/output_files.hpp"
#include "cli/terminal.hpp"
#include "models/input_error.hpp"

namespace supersched::cli {
namespace {

/// These say how a batch is run and saved. Without them, a report is the same however that was.
constexpr std::array<std::string_view, 4> kIncidentalOptions{"--jobs", "--output", "--resume",
                                                             "--overwrite"};

/// Spells the call out: the files, and then each option by its long name.
std::string command_line_of(std::string_view command, const Options& options) {
  std::string line = fmt::format("supersched {}", command);
  for (const Option& option : options.all()) {
    if (std::ranges::count(kIncidentalOptions, option.long_name()) > 0) continue;
    for (const std::string& word : option.given) {
      if (!option.positional() && (&word == option.given.data() || !option.takes_several)) {
        line += ' ' + option.long_name();
      }
      const bool like_option = option.positional() && word.size() > 1 && word.starts_with('-');
      if (!option.is_flag()) line += ' ' + shell_word(like_option ? "./" + word : word);
    }
  }
  return line;
}

}  // namespace

void ReportOutput::declare(Options& options, bool& json) {
  options_ = &options;
  options.add("--json", json, "Print the report as one JSON object");
  options.add("--csv", csv_, "Print the report as CSV, a line for each cell");
  options.add("--html FILE", html_, "Also write the report as a self-contained page, with figures")
      .writes(OutputKind::kPage);
  options.add("--svg FOLDER", svg_, "Also write each figure there, as MACHINE.FIGURE.svg");
}

void ReportOutput::check(std::span<const Machine> machines) const {
  namespace fs = std::filesystem;
  if (csv_ && options_->flag("--json")) {
    throw InputError("--csv and --json both print: give only one");
  }
  if (svg_.empty()) return;
  std::error_code error;
  if (svg_ == "-" || svg_.ends_with(".svg")) {
    throw InputError(fmt::format("--svg takes a folder for several figures, not '{}'", svg_));
  }
  if (fs::create_directories(svg_, error); error) {
    throw InputError(fmt::format("cannot make the folder {}: {}", svg_, error.message()));
  }
  // Which figures there will be is not yet known, so each file that could be one is checked.
  for (const Machine& machine : machines) {
    const std::string any = figure_file_name(machine.name, "FIGURE");
    require_safe_output(*options_, OutputKind::kChart, fs::path(svg_) / any);
    for (const fs::path& file : fs::directory_iterator(svg_)) {
      if (file.extension() == ".svg" && file.stem().stem() == fs::path(any).stem().stem()) {
        require_safe_output(*options_, OutputKind::kChart, file);
      }
    }
  }
}

void ReportOutput::write(Report report) const {
  report.command_line = command_line_of(report.command, *options_);
  // The files come first, since a reader of the tables may close the pipe early.
  if (!html_.empty()) write_file(html_, to_html(report));
  for (const ReportSection& section : report.sections) {
    if (svg_.empty()) break;
    for (const std::vector<Figure>* const figures : {&section.plots, &section.schedules}) {
      for (const Figure& figure : *figures) {
        write_file(std::filesystem::path(svg_) / figure_file_name(section.machine, figure.id),
                   to_svg(report, section, figure));
      }
    }
  }
  print(options_->flag("--json") ? to_json(report) : (csv_ ? to_csv(report) : to_terminal(report)));
}

}  // namespace supersched::cli
