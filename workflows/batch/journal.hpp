#pragma once

#include <string>
#include <string_view>

#include "formats/file.hpp"
#include "models/budget.hpp"
#include "workflows/batch/sorted_lines.hpp"

namespace supersched {

/// A batch's output file. Lines are only ever appended, as they are done, so whatever ends the
/// batch can cost no more than a torn last line. At the end a sorted copy takes its place.
class Journal {
 public:
  /// Changes nothing that the file holds: unless it is resumed, the first write empties it.
  /// Throws InputError if another batch is writing to it.
  Journal(const std::string& path, bool resume);

  /// What the file holds now. It must not outlive the journal.
  [[nodiscard]] SortedLines saved_lines(
      const std::function<void(const SavedLine&)>& inspect = {}) const;

  void add(std::string_view line);
  /// Hands the lines that were added to the system.
  void flush();
  /// Leaves one line for each index, in order, safe on the disk.
  void finish();

 private:
  void begin_writing();

  File file_;
  bool regular_;
  bool resume_;
  bool writing_ = false;
  std::string unwritten_;
  Stopwatch since_sync_;
};

}  // namespace supersched
