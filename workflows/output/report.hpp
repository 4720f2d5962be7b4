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
  std::string id{};       ///< It is part of the name of the figure's file.
  std::string caption{};  ///< It is plain text.
  std::string svg{};      ///< It is markup, in which the user's text is already escaped.
};

/// What was found on one machine. The figures are on the page, or in files of their own.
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
  std::string command_line{};  ///< It makes the report again. The library's reports have none.
};

/// Says "Made by supersched", with the version, and with the command line if there is one.
std::string provenance(const Report& report);

/// Wide tables are folded, and blank columns left out.
std::string to_terminal(const Report& report);

/// Writes one table for all of them, with a line for each cell: table, machine, row, column, value
/// and, for a range, at_most. The last lines, of the table "about", say how it was made.
std::string to_csv(const Report& report);

/// Writes one object on one line. A range is an array of its two ends.
std::string to_json(const Report& report);

/// Writes one page that loads nothing and runs no script.
std::string to_html(const Report& report);

/// Writes one of the report's figures as a document that says what it shows and what made it.
std::string to_svg(const Report& report, const ReportSection& section, const Figure& figure);

/// Gives "<machine>.<id>.svg", which names no folder whatever the machine is called.
std::string figure_file_name(std::string_view machine, std::string_view id);

}  // namespace supersched
