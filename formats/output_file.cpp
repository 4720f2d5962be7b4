#include "formats/output_file.hpp"

#include <csignal>
#include <utility>

#include <boost/core/noncopyable.hpp>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

namespace supersched {
namespace {

bool is_standard_output(const std::string& path) {
  return path == kStandardOutput ||
         (identity_of(path) && identity_of(path) == identity_of(STDOUT_FILENO));
}

/// While it lives, Ctrl-C and other signals wait.
class SignalDelay : boost::noncopyable {
 public:
  SignalDelay() {
    sigset_t all;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_BLOCK, &all, &previous_);
  }
  ~SignalDelay() { ::pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_{};
};

}  // namespace

std::filesystem::path link_target(const std::string& path) {
  namespace fs = std::filesystem;
  // weakly_canonical() stops at a link to a file that does not exist, and throws for a loop.
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  return fs::is_symlink(target) ? link_target(target.parent_path() / fs::read_symlink(target))
                                : target;
}

bool is_stream(const std::string& path) {
  std::error_code missing;
  return is_standard_output(path) || std::filesystem::is_other(path, missing);
}

OutputFile::OutputFile(const std::string& path) {
  if (is_stream(path)) {
    file_ =
        is_standard_output(path) ? File(::dup(STDOUT_FILENO), "the output") : File(path, O_WRONLY);
    return;
  }
  target_ = link_target(path);
  // Some file systems, such as NFS, have no nameless files. The text then waits in another.
  const int beside =
      ::open(target_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, DEFFILEMODE);
  file_ = beside >= 0 ? File(beside, path) : File::temporary(path);
}

void OutputFile::write(std::string_view bytes) {
  constexpr std::size_t kBufferBytes = std::size_t{256} << 10;
  buffer_ += bytes;
  if (buffer_.size() < kBufferBytes) return;
  file_.write(buffer_);
  buffer_.clear();
}

void OutputFile::commit() {
  file_.write(std::exchange(buffer_, {}));
  if (target_.empty()) return;
  file_.sync();
  // A link cannot replace a file, so the new one has a name of its own for a moment.
  const SignalDelay delay;
  const std::string name =
      target_.parent_path() / fmt::format(".supersched.{}.{}", ::getpid(), ::time(nullptr));
  try {
    save_as(name);
    if (struct stat old{}; ::stat(target_.c_str(), &old) == 0) ::chmod(name.c_str(), old.st_mode);
    file_.check(::rename(name.c_str(), target_.c_str()), "write");
  } catch (...) {
    ::unlink(name.c_str());
    throw;
  }
}

void OutputFile::save_as(const std::string& name) const {
  const std::string self = fmt::format("/proc/self/fd/{}", file_.descriptor());
  if (::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0) return;
  const File copy(name, O_WRONLY | O_CREAT | O_EXCL);
  for (off_t done = 0, size = file_.size(); done < size;) {
    file_.check(::sendfile(copy.descriptor(), file_.descriptor(), &done, size - done), "write");
  }
  copy.sync();
}

}  // namespace supersched
