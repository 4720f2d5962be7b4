// Rows of cells, written for a terminal or a spreadsheet.
#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "workflows/output/text.hpp"

namespace supersched {

/// Text or a number. Text may come from the user's files, and stays text in every output.
struct Cell {
  // NOLINTBEGIN(google-explicit-constructor): rows are written as lists of plain values.
  Cell() = default;
  Cell(std::string words) : text(std::move(words)) {}
  Cell(std::string_view words) : text(words) {}
  Cell(const char* words) : text(words) {}
  template <std::integral Whole>
  Cell(Whole whole) : text(std::to_string(whole)), value(static_cast<double>(whole)) {}
  // NOLINTEND(google-explicit-constructor)

  /// People see `decimals` digits after the point; programs get them all. Nothing shows as "-".
  static Cell number(std::optional<double> value, int decimals);
  /// A number that is only known to lie between two others, which may be equal.
  static Cell range(double low, double high, int decimals);
  /// These are for numbers of any size. People see three digits, as in "254 M" or "1.20..1.31 k".
  static Cell amount(double value);
  static Cell amount(double low, double high);
  /// A confidence interval, which people see as "[low, high]".
  static Cell interval(double low, double high, int decimals);

  std::string text{};
  std::optional<double> value{};
  std::optional<double> at_most{};  ///< The top of a range that starts at `value`.
  bool missing = false;             ///< The cell is for a number, but there is none.
  bool in_focus = false;            ///< It is about the scheduler that should stand out.
};

struct Table {
  std::string title{};
  std::vector<std::string> columns{};
  std::vector<std::vector<Cell>> rows{};  ///< Each has a cell for every column.
  std::string note{};                     ///< It says how to read the table.

  /// Whether the column holds numbers, and so is aligned to the right.
  [[nodiscard]] bool numeric(std::size_t column) const;

  /// Puts in focus the rows that have this name in that column.
  void focus_on_rows(std::string_view name, std::size_t column = 0);
  void focus_on_column(std::size_t column);

  /// Gives a table of just these columns, with no title or note.
  [[nodiscard]] Table with_columns(std::span<const std::size_t> chosen) const;
  /// Gives the table as people see it: without the columns that are empty or show only zeros. The
  /// note names the second kind. If no figures are left, there are no columns at all.
  [[nodiscard]] Table without_blank_columns() const;
};

/// Makes a table with a cell for each pair of a row's and a column's place among the names.
/// `corner` heads the column of the rows' names.
Table cross_table(std::string title, std::string corner, const std::vector<std::string>& rows,
                  const std::vector<std::string>& columns,
                  const std::function<Cell(int row, int column)>& cell);

/// On a terminal, this follows each row that is in focus.
inline constexpr std::string_view kFocusMark = "<- focus";

/// Writes the title, aligned columns and the note.
std::string to_terminal(const Table& table);

/// Writes a line of RFC 4180. Text that a spreadsheet would run as a formula gains a leading
/// apostrophe.
std::string to_csv_line(const std::vector<Cell>& cells);

}  // namespace supersched
