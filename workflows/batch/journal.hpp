#pragma once

#include <cerrno>
#include <string>
#include <string_view>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "formats/file.hpp"
#include "formats/output_file.hpp"
#include "models/budget.hpp"
#include "models/input_error.hpp"
#include "workflows/batch/sorted_lines.hpp"

namespace supersched {

/// A batch's output file. Lines are only ever appended, as they are done, so whatever ends the
/// batch can cost no more than a torn last line. At the end a sorted copy takes its place.
class Journal {
 public:
  /// Changes nothing that the file holds: unless it is resumed, the first write empties it.
  /// Throws InputError if another batch is writing to it.
  Journal(const std::string& path, bool resume)
      : file_(path == kStandardOutput ? File(::dup(STDOUT_FILENO), "the output")
                                      : File(path, O_RDWR | O_CREAT | O_APPEND)),
        regular_(!is_stream(path)),
        resume_(resume) {
    // Workers do not inherit this kind of lock, so it ends with the parent. Some shared file
    // systems have no locks, and there the batch goes ahead without.
    if (regular_ && ::lockf(file_.descriptor(), F_TLOCK, 0) != 0 &&
        (errno == EACCES || errno == EAGAIN)) {
      throw InputError(path + ": another batch is writing to it");
    }
  }

  /// Gives what the file holds now, which must not outlive the journal.
  [[nodiscard]] SortedLines saved_lines(
      const std::function<void(const SavedLine&)>& inspect = {}) const {
    return SortedLines({&file_, 1}, inspect);
  }

  void add(std::string_view line) {
    unwritten_ += line;
    unwritten_ += '\n';
  }

  /// Hands the lines that were added to the system.
  void flush() {
    constexpr double kSecondsBetweenSyncs = 30;
    if (unwritten_.empty()) return;
    begin_writing();
    file_.write(std::exchange(unwritten_, {}));
    if (regular_ && since_sync_.seconds() > kSecondsBetweenSyncs) {
      file_.sync();
      since_sync_ = {};
    }
  }

  /// Leaves one line for each index, in order, safe on the disk.
  void finish() {
    begin_writing();
    flush();
    if (!regular_) return;
    SortedLines lines = saved_lines();
    if (lines.tidy()) return file_.sync();
    OutputFile sorted(file_.path());
    while (const SavedLine* line = lines.next()) sorted.write_line(line->text);
    sorted.commit();
  }

 private:
  void begin_writing() {
    if (std::exchange(writing_, true) || !regular_) return;
    if (!resume_) file_.check(::ftruncate(file_.descriptor(), 0), "write");
    if (const std::int64_t size = file_.size(); size > 0) {
      char last = 0;
      file_.read_at(size - 1, {&last, 1});
      if (last != '\n') file_.write("\n");  // Ends a torn line, which readers pass over.
    }
  }

  File file_;
  bool regular_;
  bool resume_;
  bool writing_ = false;
  std::string unwritten_;
  Stopwatch since_sync_;
};

}  // namespace supersched
