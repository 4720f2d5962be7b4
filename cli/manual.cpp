#include "cli/manual.hpp"

#include <fmt/format.h>

#include "cli/command.hpp"
#include "formats/builtin_machines.hpp"
#include "heuristics/catalog.hpp"

namespace supersched::cli {
namespace {

std::string roff_line(std::string_view text) {
  std::string line = "\\&";
  for (const char c : text) {
    if (c == '-' || c == '\\') line += '\\';
    line += c == '\\' ? 'e' : c;
  }
  return line + '\n';
}

std::string man_section(const CommandInfo& info) {
  std::string text =
      fmt::format(".SS {}\n{}", info.name, roff_line(fmt::format("{}.", info.summary)));
  const DeclaredCommand declared(info);
  for (const Option& option : declared.options.all()) {
    text += fmt::format(".TP\n.B {}{}", roff_line(option.usage), roff_line(option.description()));
  }
  text += ".PP\n.EX\n";
  for (const std::string_view line : lines_of(info.examples)) text += roff_line(line);
  return text + ".EE\n";
}

std::vector<std::string> values_to_offer(const Option& option) {
  std::vector<std::string> values = option.choices;
  const std::string names = option.names();
  if (names.ends_with("--machine")) {
    for (const Machine& machine : builtin_machines()) values.push_back(machine.name);
  } else if (names.ends_with("--heuristic") || names.ends_with("--follow")) {
    for (const Heuristic& heuristic : builtin_heuristics()) values.push_back(heuristic.name);
  }
  return values;
}

/// Gives the branches of a `case` on "<command> <the word before> <this word>".
std::string completion_cases(const CommandInfo& info) {
  std::string cases;
  std::string all = "--help";
  const DeclaredCommand declared(info);
  for (const Option& option : declared.options.all()) {
    if (option.positional()) continue;
    const std::string name = option.long_name();
    all += ' ' + name;
    if (const std::vector<std::string> values = values_to_offer(option); !values.empty()) {
      cases +=
          fmt::format("    '{} {} '*) words='{}' ;;\n", info.name, name, fmt::join(values, " "));
    }
  }
  return cases + fmt::format("    '{} '*' -'*) words='{}' ;;\n", info.name, all);
}

}  // namespace

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t start = 0; (start = text.find_first_not_of(" \t\n", start)) < text.size();) {
    start += lines.emplace_back(text.substr(start, text.find('\n', start) - start)).size();
  }
  return lines;
}

std::string man_page() {
  std::string sections;
  for (const CommandInfo& info : all_commands()) sections += man_section(info);
  return fmt::format(R"(.TH SUPERSCHED 1 "" "supersched {}"
.SH NAME
supersched \- exact instruction scheduler
.SH SYNOPSIS
.B supersched
.I command
.RI [ file ...]
.RI [ option ...]
.SH DESCRIPTION
{}.
It reads blocks as JSON, JSON Lines or Graphviz DOT, plain or compressed with gzip or zstd.
A folder stands for the files in it, and \- for standard input.
.SH COMMANDS
{}.SH EXIT STATUS
0 when every block was handled, time-outs included;
1 when some block was in error, or the output could not be written;
2 for a wrong call.
.SH FILES
The manual is in share/doc/supersched, and sample blocks and JSON Schemas are in share/supersched,
both under the prefix that the program is installed in.
)",
                     SUPERSCHED_VERSION, kProgramSummary, sections);
}

std::string bash_completion() {
  std::string names;
  std::string cases;
  for (const CommandInfo& info : all_commands()) {
    names += fmt::format("{} ", info.name);
    cases += completion_cases(info);
  }
  return fmt::format(R"(_supersched() {{
  local words=
  ((COMP_CWORD == 1)) && words='{}--help --version'
  case "${{COMP_WORDS[1]}} $3 $2" in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _supersched supersched
)",
                     names, cases);
}

}  // namespace supersched::cli
