#include "cli/command.hpp"

#include <algorithm>

namespace supersched::cli {

DeclaredCommand::DeclaredCommand(const CommandInfo& info) : command(info.make()) {
  command->declare(options);
  const auto writes = [](const Option& option) { return option.output.has_value(); };
  if (options.find("--overwrite") == nullptr && std::ranges::any_of(options.all(), writes)) {
    options.add("--overwrite", overwrite,
                "Replace an output file whatever it holds, unless it is an input");
  }
}

std::vector<CommandInfo>& all_commands() {
  static std::vector<CommandInfo> commands;
  return commands;
}

}  // namespace supersched::cli
