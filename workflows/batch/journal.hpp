#pragma once

#include <string>
#include <string_view>

#include "formats/file.hpp"
#include "workflows/batch/batch.hpp"
#include "workflows/batch/sorted_lines.hpp"

namespace supersched {

/// A batch's output file. Lines are only ever appended, as they are done, so whatever ends the
/// batch can cost no more than a torn last line. At the end a sorted copy takes its place.
class Journal {
 public:
  using Write = std::function<void(std::string_view line)>;

  /// Changes nothing that the file holds. Throws InputError if it may not be written.
  Journal(const std::string& path, IfExists if_exists);

  /// What the file holds now. It must not outlive the journal.
  [[nodiscard]] SortedLines saved_lines(
      const std::function<void(const SavedLine&)>& inspect = {}) const;

  void add(std::string_view line);
  /// Hands the lines that were added to the system.
  void flush();
  /// Leaves one line for each index, in order, safe on the disk.
  void finish();
  /// Puts the lines that `produce` writes in the file's place, all at once or not at all. Nothing
  /// can be added after that.
  void replace(const std::function<void(const Write&)>& produce);

 private:
  void begin_writing();

  File file_;
  bool regular_ = false;
  IfExists if_exists_;
  bool writing_ = false;
  std::string unwritten_;
  Stopwatch since_sync_;
};

}  // namespace supersched
