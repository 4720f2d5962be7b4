#include "cli/command.hpp"

#include <algorithm>

namespace supersched::cli {
namespace {

std::vector<CommandInfo>& registry() {
  static std::vector<CommandInfo> commands;
  return commands;
}

}  // namespace

DeclaredCommand::DeclaredCommand(const CommandInfo& info) : command(info.make()) {
  command->declare(options);
  const auto writes = [](const Option& option) { return option.output.has_value(); };
  if (options.find("--overwrite") == nullptr && std::ranges::any_of(options.all(), writes)) {
    options.add("--overwrite", overwrite,
                "Replace an output file whatever it holds, unless it is an input");
  }
}

const std::vector<CommandInfo>& all_commands() { return registry(); }

void register_command(const CommandInfo& info) {
  registry().insert(std::ranges::upper_bound(registry(), info.name, {}, &CommandInfo::name), info);
}

}  // namespace supersched::cli
