// Runs the built program as a user would.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "tests/support/scratch_folder.hpp"

namespace supersched::testing {

struct Run {
  int status = 0;  ///< As a shell gives it: 128 + the signal, if one ended it.
  std::string out{};
  std::string err{};

  /// Standard output as JSON Lines.
  [[nodiscard]] std::vector<nlohmann::json> lines() const;
};

class Sandbox : public ScratchFolder {
 public:
  /// Runs a bash command in the folder, with `supersched` on the PATH and the project's
  /// instances/ folder in $INSTANCES: `run("supersched solve $INSTANCES/samples/example.json
  /// ...")`.
  [[nodiscard]] Run run(const std::string& command) const;
};

std::vector<nlohmann::json> json_lines(const std::string& text);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace supersched::testing
