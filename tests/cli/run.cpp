#include "run.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include <fmt/format.h>
#include <sys/wait.h>

namespace supersched::testing {

std::vector<nlohmann::json> json_lines(const std::string& text) {
  std::vector<nlohmann::json> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(nlohmann::json::parse(line));
  return lines;
}

std::vector<nlohmann::json> Run::lines() const { return json_lines(out); }

Sandbox::Sandbox() {
  std::string name = std::filesystem::temp_directory_path() / "supersched-test.XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  root_ = name;
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

Run Sandbox::run(const std::string& command) const {
  write(".command", command + "\nexit $?\n");
  const std::string shell = fmt::format(
      "cd '{}' && PATH='{}':\"$PATH\" INSTANCES='{}/instances' bash .command </dev/null >.out "
      "2>.err",
      root_.string(), SUPERSCHED_PROGRAM_DIR, SUPERSCHED_SOURCE_DIR);
  const int status = std::system(shell.c_str());
  return {WEXITSTATUS(status), read(".out"), read(".err")};
}

void Sandbox::write(const std::string& name, std::string_view content) const {
  std::filesystem::create_directories(path(name).parent_path());
  std::ofstream(path(name), std::ios::binary) << content;
}

std::string Sandbox::read(const std::string& name) const {
  std::ostringstream text;
  text << std::ifstream(path(name), std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace supersched::testing
