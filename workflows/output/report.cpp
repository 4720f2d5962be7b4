#include "workflows/output/report.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace supersched {
namespace {

constexpr int kReportVersion = 1;
constexpr std::size_t kFoldWidth = 132;

std::size_t column_width(const Table& table, std::size_t column) {
  std::size_t width = table.columns[column].size();
  for (const std::vector<Cell>& row : table.rows) width = std::max(width, row[column].text.size());
  return width + 2;
}

/// Parts that fit the terminal, each starting with the first column.
std::vector<Table> folded(const Table& table) {
  std::vector<Table> parts;
  const auto append = [&](std::size_t column) {
    parts.back().columns.push_back(table.columns[column]);
    for (std::size_t r = 0; r < table.rows.size(); ++r) {
      parts.back().rows[r].push_back(table.rows[r][column]);
    }
  };
  std::size_t width = kFoldWidth;
  for (std::size_t column = 1; column < table.columns.size(); ++column) {
    if (width + column_width(table, column) > kFoldWidth) {
      parts.emplace_back().rows.resize(table.rows.size());
      append(0);
      width = column_width(table, 0);
    }
    append(column);
    width += column_width(table, column);
  }
  if (parts.empty()) return {table};
  parts.front().title = table.title;
  parts.back().note = table.note;
  return parts;
}

nlohmann::ordered_json json_number(double value) {
  const bool whole = value == std::floor(value) && std::abs(value) < 0x1p53;
  return whole ? nlohmann::ordered_json(std::llround(value)) : nlohmann::ordered_json(value);
}

nlohmann::ordered_json json_cell(const Cell& cell) {
  if (cell.missing) return nullptr;
  if (!cell.value) return cell.text;
  if (!cell.at_most) return json_number(*cell.value);
  return {json_number(*cell.value), json_number(*cell.at_most)};
}

nlohmann::ordered_json json_table(const ReportTable& entry) {
  const Table& table = entry.table;
  nlohmann::ordered_json rows = nlohmann::ordered_json::array();
  for (const std::vector<Cell>& row : table.rows) {
    nlohmann::ordered_json& object = rows.emplace_back();
    for (std::size_t c = 0; c < row.size(); ++c) object[table.columns[c]] = json_cell(row[c]);
  }
  return {{"title", table.title}, {"note", table.note}, {"rows", std::move(rows)}};
}

}  // namespace

std::string to_terminal(const Report& report) {
  std::string out = to_terminal(Table{.title = report.title, .note = report.method});
  for (const ReportSection& section : report.sections) {
    out += fmt::format("\n== {} ==\n", printable(section.machine));
    for (const ReportTable& entry : section.tables) {
      for (const Table& part : folded(entry.table)) out += '\n' + to_terminal(part);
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
  return out;
}

std::string to_json(const Report& report) {
  nlohmann::ordered_json machines = nlohmann::ordered_json::array();
  for (const ReportSection& section : report.sections) {
    nlohmann::ordered_json tables = nlohmann::ordered_json::object();
    for (const ReportTable& entry : section.tables) tables[entry.id] = json_table(entry);
    machines.push_back({{"machine", section.machine}, {"tables", std::move(tables)}});
  }
  const nlohmann::ordered_json document{{"report", report.command},
                                        {"version", kReportVersion},
                                        {"method", report.method},
                                        {"machines", std::move(machines)}};
  return document.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace supersched
