#include "tests/support/scratch_folder.hpp"

#include <fstream>
#include <sstream>

namespace supersched::testing {

std::string ScratchFolder::write(const std::string& name, std::string_view content) const {
  std::filesystem::create_directories(path(name).parent_path());
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

std::string ScratchFolder::read(const std::string& name) const {
  std::ostringstream text;
  text << std::ifstream(path(name), std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace supersched::testing
