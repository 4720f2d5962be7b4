#include "compiler/assembly/process.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <system_error>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "models/input_error.hpp"

namespace supersched::assembly {
namespace {

std::vector<char*> pointers_to(Words& command) {
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  return words;
}

[[noreturn]] void refuse_to_run(const std::string& program, int error) {
  throw InputError("cannot run " + program + ": " + std::generic_category().message(error));
}

}  // namespace

int run_process(Words command, const Streams& streams) {
  constexpr int kSignalled = 128;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int k = 0; const File* stream : streams) {
    if (stream != nullptr) posix_spawn_file_actions_adddup2(&actions, stream->descriptor(), k);
    ++k;
  }
  pid_t child = 0;
  int status = posix_spawnp(&child, command[0].c_str(), &actions, nullptr,
                            pointers_to(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (status != 0) refuse_to_run(command[0], status);
  if (::waitpid(child, &status, 0) < 0) refuse_to_run(command[0], errno);
  return WIFEXITED(status) ? WEXITSTATUS(status) : kSignalled + WTERMSIG(status);
}

void become(Words command) {
  ::execvp(command[0].c_str(), pointers_to(command).data());
  refuse_to_run(command[0], errno);
}

std::filesystem::path path_of(const std::string& program) {
  const char* const search = std::getenv("PATH");
  if (program.find('/') != std::string::npos || search == nullptr) return program;
  std::istringstream folders(search);
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::filesystem::path path = std::filesystem::path(folder) / program;
    if (::access(path.c_str(), X_OK) == 0) return path;
  }
  return {};
}

Words joined(std::initializer_list<Words> parts) {
  Words all;
  for (const Words& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

std::string contents_of(const File& file) {
  std::string text(file.size(), '\0');
  file.read_at(0, text);
  return text;
}

}  // namespace supersched::assembly
