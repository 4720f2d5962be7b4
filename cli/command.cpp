#include "cli/command.hpp"

#include <algorithm>

namespace supersched::cli {
namespace {

std::vector<CommandInfo>& registry() {
  static std::vector<CommandInfo> commands;
  return commands;
}

}  // namespace

const std::vector<CommandInfo>& all_commands() { return registry(); }

void register_command(const CommandInfo& info) {
  registry().insert(std::ranges::upper_bound(registry(), info.name, {}, &CommandInfo::name), info);
}

}  // namespace supersched::cli
