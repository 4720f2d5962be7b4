// A report's content, apart from the form in which it is written.
#pragma once

#include <string>
#include <vector>

#include "workflows/output/table.hpp"

namespace supersched {

/// A table's first column names its rows.
struct ReportTable {
  std::string id{};  ///< Programs know the table by this name.
  Table table{};
};

struct Figure {
  std::string caption{};  ///< It is plain text.
  std::string svg{};      ///< It is markup, in which the user's text is already escaped.
};

/// What was found on one machine. Only the page shows the figures.
struct ReportSection {
  std::string machine{};
  std::vector<ReportTable> tables{};
  std::vector<Figure> plots{};
  std::vector<Figure> schedules{};
};

struct Report {
  std::string command{};
  std::string title{};
  std::string method{};  ///< This paragraph says what was run.
  std::vector<ReportSection> sections{};
};

/// Wide tables are folded.
std::string to_terminal(const Report& report);

/// Writes one table for all of them, with a line for each cell: table, machine, row, column, value
/// and, for a range, at_most.
std::string to_csv(const Report& report);

/// Writes one object on one line. A range is an array of its two ends.
std::string to_json(const Report& report);

/// Writes one page that loads nothing and runs no script.
std::string to_html(const Report& report);

}  // namespace supersched
