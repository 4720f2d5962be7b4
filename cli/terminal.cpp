#include "cli/terminal.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "workflows/output/text.hpp"

namespace supersched::cli {
namespace {

constexpr const char* kClearLine = "\r\x1b[K";

bool bar_is_shown = false;

void erase_bar() {
  if (std::exchange(bar_is_shown, false)) std::fputs(kClearLine, stderr);
}

bool output_is_terminal() {
  static const bool terminal = ::isatty(STDOUT_FILENO) != 0;
  return terminal;
}

void require_written(bool written) {
  if (!written) throw std::system_error(errno, std::generic_category(), "cannot write the output");
}

std::string clock_time(double seconds) {
  const auto whole = static_cast<long>(seconds);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

void print(std::string_view text) {
  // A batch flushes whenever it waits, so a large buffer delays nothing.
  static std::array<char, std::size_t{128} << 10> buffer;
  [[maybe_unused]] static const bool buffered =
      !output_is_terminal() && std::setvbuf(stdout, buffer.data(), _IOFBF, buffer.size()) == 0;
  if (text.empty()) return;
  if (output_is_terminal()) erase_bar();
  require_written(::fwrite_unlocked(text.data(), 1, text.size(), stdout) == text.size());
}

void print_line(std::string_view text) {
  print(text);
  require_written(::putc_unlocked('\n', stdout) != EOF);
}

void flush_output() { require_written(std::fflush(stdout) == 0); }

void complain(std::string_view message) {
  std::fflush(stdout);
  erase_bar();
  std::fputs(fmt::format("supersched: {}\n", printable(message)).c_str(), stderr);
}

ProgressBar::~ProgressBar() { erase_bar(); }

void ProgressBar::show(std::optional<double> share, std::string_view detail) {
  constexpr double kSecondsBetweenFrames = 0.1;
  constexpr int kBarWidth = 24;
  constexpr std::size_t kUsualColumns = 80;
  const double now = stopwatch_.seconds();
  if (now < last_drawn_ + kSecondsBetweenFrames) return;
  last_drawn_ = now;
  winsize size{};
  if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return;  // It is no terminal.
  std::string line;
  if (share) {
    const double part = std::clamp(*share, 0.0, 1.0);
    line = fmt::format("[{:<{}}] {:3}%  ", std::string(static_cast<int>(part * kBarWidth), '#'),
                       kBarWidth, static_cast<int>(100 * part));
  }
  line += fmt::format("{}  {}", clock_time(now), detail);
  const std::size_t columns = size.ws_col > 0 ? size.ws_col : kUsualColumns;
  std::fputs((kClearLine + line.substr(0, columns - 1)).c_str(), stderr);
  bar_is_shown = true;
}

}  // namespace supersched::cli
