#include "cli/side_files.hpp"

#include <filesystem>

#include <fcntl.h>
#include <fmt/format.h>

#include "formats/file.hpp"
#include "models/input_error.hpp"
#include "workflows/batch/stamp.hpp"

namespace supersched::cli {
namespace {

[[noreturn]] void refuse_path(const std::string& path, std::string_view why) {
  throw InputError(fmt::format("cannot write {}: {}", path, why));
}

}  // namespace

void require_writable(const std::string& path) {
  if (std::filesystem::is_directory(path)) refuse_path(path, "it is a folder");
  if (!std::filesystem::is_directory(std::filesystem::absolute(path).parent_path())) {
    refuse_path(path, "its folder does not exist");
  }
}

void require_safe_to_write(const std::string& path,
                           std::initializer_list<std::vector<std::string>> others) {
  namespace fs = std::filesystem;
  if (path.empty()) return;
  require_writable(path);
  // What `--html *.jsonl` would destroy.
  for (fs::path name = path; name.has_extension(); name = name.stem()) {
    if (name.extension() == ".json" || name.extension() == ".jsonl") {
      refuse_path(path, "that is the name of a file of blocks or results");
    }
  }
  for (const std::vector<std::string>& paths : others) {
    for (const std::string& other : paths) {
      std::error_code missing;
      if (other == path || fs::equivalent(path, other, missing)) {
        refuse_path(path, "this command also uses it");
      }
    }
  }
}

}  // namespace supersched::cli
