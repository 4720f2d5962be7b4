#include "workflows/batch/journal.hpp"

#include <cerrno>
#include <filesystem>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/input_file.hpp"
#include "models/input_error.hpp"

namespace supersched {
namespace {

struct stat status_of(const File& file) {
  struct stat status {};
  file.check(::fstat(file.descriptor(), &status), "read");
  return status;
}

/// Workers do not inherit this kind of lock, so it ends with the parent. Some shared file systems
/// have no locks, and there the batch goes ahead without.
bool locked_by_another(const File& file) {
  struct flock whole {};
  whole.l_type = F_WRLCK;
  return ::fcntl(file.descriptor(), F_SETLK, &whole) < 0 && (errno == EACCES || errno == EAGAIN);
}

File open_journal(const std::string& path) {
  if (without_compression(path) != path) {
    throw InputError(path + ": results are saved as plain text; compress the file afterwards");
  }
  try {
    return {path, O_RDWR | O_CREAT | O_APPEND};
  } catch (const std::system_error& error) {
    throw InputError(error.what());
  }
}

}  // namespace

Journal::Journal(const std::string& path, IfExists if_exists)
    : file_(open_journal(path)),
      regular_(S_ISREG(status_of(file_).st_mode)),
      if_exists_(if_exists) {
  if (!regular_) return;
  if (locked_by_another(file_)) throw InputError(path + ": another batch is writing to it");
  if (if_exists == IfExists::kRefuse && status_of(file_).st_size > 0) {
    throw InputError(path + " exists; give --resume to go on with it, or --overwrite");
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
    file_.check(::fdatasync(file_.descriptor()), "write");
    since_sync_ = {};
  }
}

void Journal::begin_writing() {
  if (std::exchange(writing_, true) || !regular_) return;
  if (if_exists_ == IfExists::kOverwrite) file_.check(::ftruncate(file_.descriptor(), 0), "write");
  if (const off_t size = status_of(file_).st_size; size > 0) {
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
  if (lines.tidy()) return file_.check(::fdatasync(file_.descriptor()), "write");
  replace([&](const Write& write) {
    while (const SavedLine* line = lines.next()) write(line->text);
  });
}

void Journal::replace(const std::function<void(const Write&)>& produce) {
  const auto write_to = [&](const File& file) {
    constexpr std::size_t kWriteBytes = std::size_t{64} << 10;
    produce([&](std::string_view line) {
      add(line);
      if (unwritten_.size() >= kWriteBytes) file.write(std::exchange(unwritten_, {}));
    });
    file.write(std::exchange(unwritten_, {}));
  };
  if (!regular_) return write_to(file_);
  const std::filesystem::path target = std::filesystem::canonical(file_.path());
  // Its name is fixed, so that a kill now leaves nothing that the next run does not clear.
  const std::string name = target.parent_path() / ('.' + target.filename().string() + ".sorting");
  std::filesystem::remove(name);
  const File copy(name, O_WRONLY | O_CREAT | O_EXCL);
  try {
    ::fchmod(copy.descriptor(), status_of(file_).st_mode);
    write_to(copy);
    copy.check(::fdatasync(copy.descriptor()), "write");
    std::filesystem::rename(name, target);
  } catch (...) {
    ::unlink(name.c_str());
    throw;
  }
}

}  // namespace supersched
