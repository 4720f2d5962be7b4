// A command is one file: a class, and a Registration of it. bound_command.cpp is the smallest.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "cli/options.hpp"

namespace supersched::cli {

enum class ExitStatus : std::uint8_t {
  kSuccess = 0,     ///< Every block was handled, time-outs included.
  kSomeFailed = 1,  ///< Some block was in error, or the output could not be written.
  kWrongCall = 2,
};

class Command {
 public:
  virtual ~Command() = default;

  virtual void declare(Options& options) = 0;
  /// An InputError that it lets out is printed, as a wrong call.
  virtual ExitStatus run() = 0;
};

struct CommandInfo {
  std::string_view name;
  std::string_view summary;   ///< It is one line, with no full stop.
  std::string_view examples;  ///< They are command lines, each after a line of "# comment".
  std::unique_ptr<Command> (*make)() = nullptr;
};

/// A command with its options, which point into it.
struct DeclaredCommand {
  explicit DeclaredCommand(const CommandInfo& info) : command(info.make()) {
    command->declare(options);
    const auto writes = [](const Option& option) { return option.output.has_value(); };
    if (options.find("--overwrite") == nullptr && std::ranges::any_of(options.all(), writes)) {
      options.add("--overwrite", overwrite,
                  "Replace an output file whatever it holds, unless it is an input");
    }
  }

  std::unique_ptr<Command> command;
  Options options;
  bool overwrite = false;
};

/// They are sorted by name.
inline std::vector<CommandInfo>& all_commands() {
  static std::vector<CommandInfo> commands;
  return commands;
}

/// Runs the command that the arguments call, or prints help. Throws InputError for a wrong call.
ExitStatus run_command_line(int argc, const char* const* argv);

template <class Kind>
struct Registration {
  explicit Registration(CommandInfo info) {
    info.make = []() -> std::unique_ptr<Command> { return std::make_unique<Kind>(); };
    std::vector<CommandInfo>& all = all_commands();
    all.insert(std::ranges::upper_bound(all, info.name, {}, &CommandInfo::name), info);
  }
};

}  // namespace supersched::cli
