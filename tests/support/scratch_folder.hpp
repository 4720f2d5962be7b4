#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "formats/temporary_folder.hpp"

namespace supersched::testing {

/// A temporary folder, with its files known by their names.
class ScratchFolder {
 public:
  /// Gives the file's path.
  std::string write(const std::string& name, std::string_view content) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] std::filesystem::path path(const std::string& name) const {
    return root_.path() / name;
  }

 private:
  TemporaryFolder root_;
};

}  // namespace supersched::testing
