#include "workflows/output/table.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

namespace supersched {
namespace {

constexpr std::size_t kNoteWidth = 100;

/// Gives the width in terminal columns, as fmt counts them when it pads.
std::size_t display_width(std::string_view text) {
  const std::size_t room = 2 * text.size();
  return room - (fmt::formatted_size("{:{}}", text, room) - text.size());
}

std::string csv_field(const Cell& cell) {
  if (cell.value) return fmt::format("{}", *cell.value);
  if (cell.missing) return "";
  std::string text = printable(cell.text);
  const std::size_t first = text.find_first_not_of(' ');
  if (first != std::string::npos &&
      std::string_view("=+-@").find(text[first]) != std::string::npos) {
    text.insert(0, "'");
  }
  // Some locales split fields at semicolons.
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  return '"' + boost::algorithm::replace_all_copy(text, "\"", "\"\"") + '"';
}

}  // namespace

Cell Cell::number(std::optional<double> value, int decimals) {
  Cell cell("-");
  cell.missing = !value || !std::isfinite(*value);
  if (value && !cell.missing) {
    cell.text = fmt::format("{:.{}f}", *value, decimals);
    cell.value = value;
  }
  return cell;
}

Cell Cell::range(double low, double high, int decimals) {
  Cell cell = number(low, decimals);
  const Cell top = number(high, decimals);
  if (top.text != cell.text) cell.text += ".." + top.text;
  cell.at_most = top.value;
  return cell;
}

bool Table::numeric(std::size_t column) const {
  return std::ranges::any_of(
      rows, [&](const std::vector<Cell>& row) { return row[column].value || row[column].missing; });
}

Table cross_table(std::string title, std::string corner, const std::vector<std::string>& rows,
                  const std::vector<std::string>& columns,
                  const std::function<Cell(int row, int column)>& cell) {
  Table table{std::move(title), columns};
  table.columns.insert(table.columns.begin(), std::move(corner));
  for (int r = 0; r < std::ssize(rows); ++r) {
    std::vector<Cell>& row = table.rows.emplace_back(1, rows[r]);
    for (int c = 0; c < std::ssize(columns); ++c) row.push_back(cell(r, c));
  }
  return table;
}

std::string to_terminal(const Table& table) {
  std::vector<std::string> lines(table.columns.empty() ? 0 : table.rows.size() + 1);
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    std::vector<std::string> texts{printable(table.columns[c])};
    for (const std::vector<Cell>& row : table.rows) texts.push_back(printable(row[c].text));
    std::size_t width = 0;
    for (const std::string& text : texts) width = std::max(width, display_width(text));
    const bool right = table.numeric(c);
    for (std::size_t r = 0; r < lines.size(); ++r) {
      lines[r] += right ? fmt::format("{:>{}}  ", texts[r], width)
                        : fmt::format("{:<{}}  ", texts[r], width);
    }
  }
  std::string out = table.title.empty() ? "" : printable(table.title) + '\n';
  for (const std::string& line : lines) {
    out += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  if (!table.note.empty()) out += wrapped(printable(table.note), kNoteWidth) + '\n';
  return out;
}

std::string to_csv_line(const std::vector<Cell>& cells) {
  std::vector<std::string> fields;
  std::ranges::transform(cells, std::back_inserter(fields), csv_field);
  return fmt::format("{}\r\n", fmt::join(fields, ","));
}

}  // namespace supersched
