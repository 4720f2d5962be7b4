#include "tests/cli/run.hpp"

#include <cstdlib>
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

Run Sandbox::run(const std::string& command) const {
  write(".command", command + "\nexit $?\n");
  const std::string shell = fmt::format(
      "cd '{}' && PATH='{}':\"$PATH\" INSTANCES='{}/instances' bash .command </dev/null >.out "
      "2>.err",
      path("").string(), SUPERSCHED_PROGRAM_DIR, SUPERSCHED_SOURCE_DIR);
  const int status = std::system(shell.c_str());
  return {WEXITSTATUS(status), read(".out"), read(".err")};
}

}  // namespace supersched::testing
