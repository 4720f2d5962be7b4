#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "formats/file.hpp"
#include "workflows/batch/stamp.hpp"

namespace supersched {

/// The lines that batches have saved, by index, one for each. A batch saves them nearly in order,
/// so this merges the ascending stretches of the files, and holds no line for long.
class SortedLines {
 public:
  /// Reads the files through once, and shows `inspect` each line that is not torn. An InputError,
  /// from it or for a foreign line, gets file and line put before its message.
  explicit SortedLines(std::span<const File> files,
                       const std::function<void(const SavedLine&)>& inspect = {});
  ~SortedLines();

  /// Of lines with one index it gives the last, unless an earlier one got further. The line lasts
  /// until the next call, and is null at the end. Throws InputError if they are for different
  /// inputs.
  const SavedLine* next();

  /// Whether next() will give just what the one file holds.
  [[nodiscard]] bool tidy() const { return tidy_; }
  /// Counts the lines that were passed over, blank ones aside.
  [[nodiscard]] std::int64_t torn() const { return torn_; }

 private:
  class Stretch;

  void scan(const File& file, const std::function<void(const SavedLine&)>& inspect);

  std::vector<std::unique_ptr<Stretch>> heap_;
  bool tidy_ = true;
  std::int64_t torn_ = 0;
  std::string text_;
  SavedLine line_;
};

}  // namespace supersched
