#include "workflows/extract/extraction.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compiler/regions/function_file.hpp"
#include "formats/input_file.hpp"
#include "formats/machine_file.hpp"

namespace supersched::extract {
namespace {

std::string read_input(const std::string& path) {
  constexpr std::size_t kChunkBytes = std::size_t{64} << 10;
  InputFile file(path);
  std::string bytes;
  std::string chunk(kChunkBytes, '\0');
  while (const std::size_t count = file.read(chunk)) bytes.append(chunk, 0, count);
  return bytes;
}

std::string all_written_to(const File& file) {
  std::string bytes(file.size(), '\0');
  file.read_at(0, bytes);
  return bytes;
}

}  // namespace

Extraction::Extraction(std::string path, const Settings& settings) : path_(std::move(path)) {
  const ExtractModule& llvm = extract_module();
  process_ = ::fork();
  if (process_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start LLVM");
  if (process_ > 0) return;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  constexpr rlimit kNoCoreFile{};
  ::setrlimit(RLIMIT_CORE, &kNoCoreFile);
  ::dup2(messages_.descriptor(), STDERR_FILENO);
  try {
    work(llvm, settings);
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    std::_Exit(EXIT_FAILURE);
  }
  std::_Exit(EXIT_SUCCESS);
}

Extraction::~Extraction() {
  if (process_ == 0) return;
  ::kill(process_, SIGKILL);
  ::waitpid(process_, nullptr, 0);
}

void Extraction::work(const ExtractModule& llvm, const Settings& settings) const {
  const std::string group =
      path_ == kStandardInput ? "stdin" : std::filesystem::path(without_compression(path_)).stem();
  Findings findings = llvm.extract(read_input(path_), settings, [&](Function function) {
    function.group = group;
    functions_.write(function_to_json(function) + '\n');
  });
  if (findings.machine) machine_.write(machine_to_json(*findings.machine) + '\n');
  if (functions_.size() == 0) findings.warnings.emplace_back("it defines no function");
  for (const std::string& warning : findings.warnings) messages_.write(warning + '\n');
}

ExtractedFile Extraction::finish() {
  int status = 0;
  const pid_t process = std::exchange(process_, 0);
  functions_.check(TEMP_FAILURE_RETRY(::waitpid(process, &status, 0)), "wait for");
  std::vector<std::string> messages;
  std::istringstream lines(all_written_to(messages_));
  for (std::string line; std::getline(lines, line);) {
    if (std::ranges::count(messages, line) == 0) messages.push_back(line);
  }
  if (status == 0) return {true, messages, all_written_to(functions_), all_written_to(machine_)};
  if (WIFSIGNALED(status)) {
    return {.messages = {fmt::format("LLVM crashed on it ({}); it may be damaged or too large",
                                     ::sigdescr_np(WTERMSIG(status)))}};
  }
  return {.messages = {messages.empty() ? "LLVM gave up on it" : messages.back()}};
}

}  // namespace supersched::extract
