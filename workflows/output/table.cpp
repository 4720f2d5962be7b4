#include "workflows/output/table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

namespace supersched {
namespace {

constexpr std::size_t kNoteWidth = 100;

/// A number in three digits, and the unit that they count.
struct Abbreviation {
  explicit Abbreviation(double value) {
    constexpr std::array<std::string_view, 5> kUnits{"", " k", " M", " G", " T"};
    constexpr double kRoundsToThousand = 999.5;
    double scaled = value;
    std::size_t power = 0;
    for (; std::abs(scaled) >= kRoundsToThousand && power < kUnits.size(); ++power) scaled /= 1000;
    if (power == 0 || power == kUnits.size()) {
      digits = fmt::format("{:.3g}", value);
      return;
    }
    const int decimals = std::abs(scaled) < 9.995 ? 2 : (std::abs(scaled) < 99.95 ? 1 : 0);
    digits = fmt::format("{:.{}f}", scaled, decimals);
    unit = kUnits[power];
  }

  std::string digits;
  std::string_view unit;
};

bool shows_zero(const Cell& cell) {
  return cell.value && cell.text.find_first_of("123456789") == std::string::npos;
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
    if (shows_zero(cell) && cell.text.starts_with('-')) cell.text.erase(0, 1);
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

Cell Cell::amount(double value) {
  Cell cell = amount(value, value);
  cell.at_most.reset();
  return cell;
}

Cell Cell::amount(double low, double high) {
  Cell cell = range(low, high, 0);
  if (cell.missing || !cell.at_most) return cell;
  const Abbreviation from(low);
  const Abbreviation to(high);
  cell.text = to.digits + std::string(to.unit);
  if (from.digits != to.digits || from.unit != to.unit) {
    cell.text.insert(0, fmt::format("{}{}..", from.digits, from.unit == to.unit ? "" : from.unit));
  }
  return cell;
}

Cell Cell::interval(double low, double high, int decimals) {
  Cell cell = range(low, high, decimals);
  if (!cell.missing) {
    cell.text = fmt::format("[{}, {}]", number(low, decimals).text, number(high, decimals).text);
  }
  return cell;
}

bool Table::numeric(std::size_t column) const {
  return std::ranges::any_of(
      rows, [&](const std::vector<Cell>& row) { return row[column].value || row[column].missing; });
}

void Table::focus_on_rows(std::string_view name, std::size_t column) {
  for (std::vector<Cell>& row : rows) {
    if (row[column].text != name) continue;
    for (Cell& cell : row) cell.in_focus = true;
  }
}

void Table::focus_on_column(std::size_t column) {
  for (std::vector<Cell>& row : rows) row[column].in_focus = true;
}

Table Table::with_columns(std::span<const std::size_t> chosen) const {
  Table part{.rows = std::vector<std::vector<Cell>>(rows.size())};
  for (const std::size_t c : chosen) {
    part.columns.push_back(columns[c]);
    for (std::size_t r = 0; r < rows.size(); ++r) part.rows[r].push_back(rows[r][c]);
  }
  return part;
}

Table Table::without_blank_columns() const {
  std::vector<std::size_t> kept{0};
  std::vector<std::string_view> zeros;
  for (std::size_t c = 1; c < columns.size(); ++c) {
    const auto is_blank = [&](const auto& row) { return row[c].missing || shows_zero(row[c]); };
    if (!std::ranges::all_of(rows, is_blank)) {
      kept.push_back(c);
    } else if (!std::ranges::all_of(rows, [&](const auto& row) { return row[c].missing; })) {
      zeros.emplace_back(columns[c]);
    }
  }
  Table shown = kept.size() > 1 ? with_columns(kept) : Table{};
  shown.title = title;
  shown.note = note;
  if (!zeros.empty()) {
    if (!note.empty()) shown.note += ' ';
    shown.note += kept.size() > 1 ? fmt::format("Zero in every row: {}.", fmt::join(zeros, ", "))
                                  : "All are zero.";
  }
  if (kept.size() == 1 && shown.note.empty()) shown.note = "There are none.";
  return shown;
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
  for (std::size_t r = 1; r < lines.size(); ++r) {
    if (table.rows[r - 1].front().in_focus) lines[r] += kFocusMark;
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
