
#include <algorithm>
#include <filesystem>
#include <span>
#include <sstream>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/manual.hpp"
#include "cli/output_files.hpp"
#include "cli/terminal.hpp"
#include "formats/block_file.hpp"
#include "formats/record_reader.hpp"
#include "models/input_error.hpp"
#include "workflows/output/text.hpp"

namespace supersched::cli {
namespace {

constexpr std::size_t kHelpIndent = 28;
constexpr std::size_t kHelpWidth = 96;

std::string wrapped_for_help(std::string text) {
  return wrapped(std::move(text), kHelpWidth - kHelpIndent);
}

std::string examples_for_help(std::string_view examples) {
  std::string text = "Examples:";
  for (const std::string_view line : lines_of(examples)) text += fmt::format("\n  {}", line);
  return text;
}

void add_to_parser(CLI::App& parser, const Option& option) {
  const std::string help = wrapped_for_help(option.description());
  CLI::Option* const added = option.is_flag()
                                 ? parser.add_flag(option.names())->disable_flag_override()
                                 : parser.add_option(option.names(), CLI::callback_t());
  added->description(help)->required(option.is_required);
  if (option.is_advanced) added->group("Advanced");
  if (option.is_flag()) return;
  const bool several = option.takes_several || (option.is_list() && option.positional());
  added->option_text(option.positional() ? " " : option.value_name());
  if (option.is_list()) added->expected(1, -1)->allow_extra_args(several)->take_all();
  if (several && !option.positional()) added->delimiter(',');
}

/// A pipe is taken on trust, since a look would use up its text.
bool holds_blocks(const std::string& path) {
  std::error_code missing;
  if (path == "-" || std::filesystem::is_other(path, missing)) return true;
  try {
    RecordReader reader({&path, 1});
    // No machine or heuristic is DOT, and a graph may need an option that is not yet known.
    if (const auto first = reader.next(); first && first->format != Format::kDot)
      parse_block(*first);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// Whether some word is a FILE, and not a further value of a list such as `--machine a b`.
bool has_plain_file(CLI::App& parser, std::span<const char* const> words) {
  CLI::Option* const files = parser.get_option_no_throw("FILE");
  if (files == nullptr || !files->get_required()) return true;
  files->required(false);  // Otherwise CLI11 takes a list's last word for it.
  try {
    parser.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::Error&) {  // The real parse reports it.
  }
  return !files->required()->empty();
}

/// Takes back the files that lists have swallowed. Machines and heuristics may be files too, so
/// only what a file holds can tell where a list ends.
std::vector<const char*> with_files_first(CLI::App& parser, std::span<const char* const> words) {
  if (has_plain_file(parser, words)) return {words.begin(), words.end()};
  std::vector<const char*> front{words.front()};
  std::vector<const char*> rest;
  for (std::size_t w = 1; w < words.size(); ++w) {
    const bool follows_option =
        words[w - 1][0] == '-' && parser.get_option_no_throw(words[w - 1]) != nullptr;
    (!follows_option && holds_blocks(words[w]) ? front : rest).push_back(words[w]);
  }
  front.insert(front.end(), rest.begin(), rest.end());
  return front;
}

/// Puts "--" before another program's command line, so that its options stay its own.
std::vector<const char*> with_command_apart(const CLI::App& parser,
                                            std::vector<const char*> words) {
  if (parser.get_option_no_throw(std::string(kOtherCommand)) == nullptr) return words;
  auto word = words.begin() + 1;
  for (; word != words.end() && **word == '-'; ++word) {
    if (std::string_view(*word) == "--") return words;
    const CLI::Option* const option = parser.get_option_no_throw(*word);
    if (option != nullptr && option->get_expected_min() > 0 && word + 1 != words.end()) ++word;
  }
  words.insert(word, "--");
  return words;
}

/// Returns false if it has printed help instead.
bool parse_or_help(CLI::App& parser, std::span<const char* const> words) {
  parser.get_formatter()->column_width(kHelpIndent);
  try {
    parser.parse(static_cast<int>(words.size()), words.data());
    return true;
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    parser.exit(request, text);
    print(text.str());
    return false;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see {} --help", error.what(), parser.get_name()));
  }
}

/// `words` starts with the command's name.
ExitStatus run_command(const CommandInfo& info, std::span<const char* const> words) {
  DeclaredCommand declared(info);
  Options& options = declared.options;
  CLI::App parser(fmt::format("{}.", info.summary), fmt::format("supersched {}", info.name));
  parser.footer(examples_for_help(info.examples));
  for (const Option& option : options.all()) add_to_parser(parser, option);
  if (!parse_or_help(parser, with_command_apart(parser, with_files_first(parser, words))))
    return ExitStatus::kSuccess;
  for (Option& option : options.all()) {
    const CLI::Option& given = *parser.get_option(option.long_name());
    if (given.count() > 0) option.assign(given.results());
  }
  require_safe_outputs(options);
  return declared.command->run();
}

void answer_without_command(std::span<const char* const> words) {
  std::vector<std::string_view> names;
  CLI::App parser(fmt::format("{}.", kProgramSummary), "supersched");
  parser.footer(examples_for_help(kProgramExamples));
  parser.set_version_flag("--version", "supersched " SUPERSCHED_VERSION);
  const CLI::Option* const man = parser.add_flag("--man-page")->group("");
  const CLI::Option* const completion = parser.add_flag("--bash-completion")->group("");
  for (const CommandInfo& info : all_commands()) {
    names.push_back(info.name);
    parser.add_subcommand(std::string(info.name), wrapped_for_help(std::string(info.summary)))
        ->group("Commands");
  }
  if (words.size() < 2 || words[1][0] != '-') {
    throw InputError(fmt::format("{}; the commands are {}; see supersched --help",
                                 words.size() < 2
                                     ? "a command is needed"
                                     : fmt::format("unknown command {:?}", std::string(words[1])),
                                 fmt::join(names, ", ")));
  }
  if (!parse_or_help(parser, words)) return;
  if (man->count() + completion->count() == 0) throw InputError("the command must come first");
  print(man->count() > 0 ? man_page() : bash_completion());
}

}  // namespace

ExitStatus run_command_line(int argc, const char* const* argv) {
  const std::span words(argv, argc);
  const auto info = std::ranges::find(all_commands(), argc > 1 ? words[1] : "", &CommandInfo::name);
  if (info != all_commands().end()) return run_command(*info, words.subspan(1));
  answer_without_command(words);
  return ExitStatus::kSuccess;
}

}  // namespace supersched::cli
