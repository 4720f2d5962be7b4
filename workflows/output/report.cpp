#include "workflows/output/report.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "formats/json_line.hpp"

namespace supersched {
namespace {

constexpr int kReportVersion = 1;
constexpr std::size_t kFoldWidth = 132;

std::size_t column_width(const Table& table, std::size_t column) {
  std::size_t width = table.columns[column].size();
  for (const std::vector<Cell>& row : table.rows) width = std::max(width, row[column].text.size());
  return width + 2;
}

/// Splits a table into parts that fit the terminal, each starting with the first column.
std::vector<Table> folded(const Table& table) {
  std::vector<std::vector<std::size_t>> chosen;
  const bool marked =
      std::ranges::any_of(table.rows, [](const auto& row) { return row.front().in_focus; });
  std::size_t width = kFoldWidth;
  for (std::size_t column = 1; column < table.columns.size(); ++column) {
    if (width + column_width(table, column) > kFoldWidth) {
      chosen.push_back({0});
      width = column_width(table, 0) + (marked ? kFocusMark.size() : 0);
    }
    chosen.back().push_back(column);
    width += column_width(table, column);
  }
  if (chosen.empty()) return {table};
  std::vector<Table> parts;
  for (const std::vector<std::size_t>& columns : chosen)
    parts.push_back(table.with_columns(columns));
  parts.front().title = table.title;
  parts.back().note = table.note;
  return parts;
}

std::string json_cell(const Cell& cell) {
  if (cell.missing) return "null";
  if (!cell.value) return json_string(cell.text);
  if (!cell.at_most) return json_number(*cell.value);
  return json_array(std::array{*cell.value, *cell.at_most}, json_number);
}

std::string json_table(const ReportTable& entry) {
  const Table& table = entry.table;
  const std::string rows = json_array(table.rows, [&](const std::vector<Cell>& row) {
    return json_object(
        row, [&](const Cell& cell) { return table.columns[&cell - row.data()]; }, json_cell);
  });
  return JsonLine()
      .add("title", table.title)
      .add("note", table.note)
      .add_json("rows", rows)
      .finish();
}

}  // namespace

std::string provenance(const Report& report) {
  return "Made by supersched " SUPERSCHED_VERSION +
         (report.command_line.empty() ? "." : ": " + report.command_line);
}

std::string to_terminal(const Report& report) {
  std::string out = to_terminal(Table{.title = report.title, .note = report.method}) +
                    printable(provenance(report)) + '\n';
  for (const ReportSection& section : report.sections) {
    out += fmt::format("\n== {} ==\n", printable(section.machine));
    for (const ReportTable& entry : section.tables) {
      for (const Table& part : folded(entry.table.without_blank_columns())) {
        out += '\n' + to_terminal(part);
      }
    }
  }
  return out;
}

std::string to_csv(const Report& report) {
  std::string out = to_csv_line({"table", "machine", "row", "column", "value", "at_most"});
  for (const ReportSection& section : report.sections) {
    for (const auto& [id, table] : section.tables) {
      for (const std::vector<Cell>& row : table.rows) {
        for (std::size_t c = 1; c < row.size(); ++c) {
          out += to_csv_line({id, section.machine, row.front(), table.columns[c], row[c],
                              Cell::number(row[c].at_most, 0)});
        }
      }
    }
  }
  const auto about = [](const char* what, std::string_view text) {
    return text.empty() ? "" : to_csv_line({"about", "", "report", what, text, ""});
  };
  return out + about("supersched", SUPERSCHED_VERSION) +
         about("command_line", report.command_line) + about("method", report.method);
}

std::string to_json(const Report& report) {
  JsonLine line;
  line.add("report", report.command).add("version", kReportVersion).add("method", report.method);
  line.add("supersched", SUPERSCHED_VERSION);
  if (!report.command_line.empty()) line.add("command_line", report.command_line);
  line.add_json(
      "machines", json_array(report.sections, [](const ReportSection& section) {
        const std::string tables = json_object(section.tables, &ReportTable::id, json_table);
        return JsonLine().add("machine", section.machine).add_json("tables", tables).finish();
      }));
  return line.finish() + '\n';
}

std::string to_svg(const Report& report, const ReportSection& section, const Figure& figure) {
  const std::string description = fmt::format("{}. Machine: {}. {} {}", figure.caption,
                                              section.machine, report.method, provenance(report));
  return std::string(figure.svg)
      .insert(figure.svg.find('>') + 1, "<desc>" + escape_markup(description) + "</desc>");
}

std::string figure_file_name(std::string_view machine, std::string_view id) {
  return fmt::format("{}.{}.svg", percent_encoded(machine), id);
}

}  // namespace supersched
