// Rows of cells, written for a terminal or a spreadsheet.
#pragma once

#include <concepts>
#include <functional>
#include <optional>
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

  std::string text{};
  std::optional<double> value{};
  std::optional<double> at_most{};  ///< The top of a range that starts at `value`.
  bool missing = false;             ///< The cell is for a number, but there is none.
};

struct Table {
  std::string title{};
  std::vector<std::string> columns{};
  std::vector<std::vector<Cell>> rows{};  ///< Each has a cell for every column.
  std::string note{};                     ///< It says how to read the table.

  /// Whether the column holds numbers, and so is aligned to the right.
  [[nodiscard]] bool numeric(std::size_t column) const;
};

/// Makes a table with a cell for each pair of a row's and a column's place among the names.
/// `corner` heads the column of the rows' names.
Table cross_table(std::string title, std::string corner, const std::vector<std::string>& rows,
                  const std::vector<std::string>& columns,
                  const std::function<Cell(int row, int column)>& cell);

/// Writes the title, aligned columns and the note.
std::string to_terminal(const Table& table);

/// Writes a line of RFC 4180. Text that a spreadsheet would run as a formula gains a leading
/// apostrophe.
std::string to_csv_line(const std::vector<Cell>& cells);

}  // namespace supersched
