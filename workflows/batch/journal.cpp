#include "workflows/batch/journal.hpp"

#include <cerrno>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "formats/output_file.hpp"
#include "models/input_error.hpp"

namespace supersched {

Journal::Journal(const std::string& path, bool resume)
    : file_(path == kStandardOutput ? File(::dup(STDOUT_FILENO), "the output")
                                    : File(path, O_RDWR | O_CREAT | O_APPEND)),
      regular_(!is_stream(path)),
      resume_(resume) {
  // Workers do not inherit this kind of lock, so it ends with the parent. Some shared file systems
  // have no locks, and there the batch goes ahead without.
  if (regular_ && ::lockf(file_.descriptor(), F_TLOCK, 0) != 0 &&
      (errno == EACCES || errno == EAGAIN)) {
    throw InputError(path + ": another batch is writing to it");
  }
}

SortedLines Journal::saved_lines(const std::function<void(const SavedLine&)>& inspect) const {
  return SortedLines({&file_, 1}, inspect);
}

void Journal::add(std::string_view line) {
  unwritten_ += line;
  unwritten_ += '\n';
}

void Journal::flush() {
  constexpr double kSecondsBetweenSyncs = 30;
  if (unwritten_.empty()) return;
  begin_writing();
  file_.write(std::exchange(unwritten_, {}));
  if (regular_ && since_sync_.seconds() > kSecondsBetweenSyncs) {
    file_.sync();
    since_sync_ = {};
  }
}

void Journal::begin_writing() {
  if (std::exchange(writing_, true) || !regular_) return;
  if (!resume_) file_.check(::ftruncate(file_.descriptor(), 0), "write");
  if (const std::int64_t size = file_.size(); size > 0) {
    char last = 0;
    file_.read_at(size - 1, {&last, 1});
    if (last != '\n') file_.write("\n");  // Ends a torn line, which readers pass over.
  }
}

void Journal::finish() {
  begin_writing();
  flush();
  if (!regular_) return;
  SortedLines lines = saved_lines();
  if (lines.tidy()) return file_.sync();
  OutputFile sorted(file_.path());
  while (const SavedLine* line = lines.next()) sorted.write_line(line->text);
  sorted.commit();
}

}  // namespace supersched
