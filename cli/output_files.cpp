#include "cli/output_files.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "cli/manual.hpp"
#include "cli/terminal.hpp"
#include "formats/input_file.hpp"
#include "formats/output_file.hpp"
#include "models/input_error.hpp"

namespace supersched::cli {
namespace {

/// Whether the line is one that nearly every assembly file has, and no other kind of file.
bool is_assembly_line(std::string_view line) {
  const std::string_view word = line.substr(0, line.find_first_of(" \t\r"));
  const std::array<std::string_view, 6> words{".file",    ".global", ".globl",
                                              ".section", ".text",   "ret"};
  return std::ranges::count(words, word) > 0 && line.find_first_of("={;") == std::string_view::npos;
}

/// Whether a file that starts with `head` is one that such an option writes. The test is narrow,
/// since a user's own graph, page or table must not pass for an earlier run's.
bool is_of_kind(OutputKind kind, std::string_view head) {
  const auto has = [&](std::string_view part) { return head.find(part) != std::string_view::npos; };
  switch (kind) {
    case OutputKind::kResults:
      return false;  // They may have taken days.
    case OutputKind::kBlocks:
      return head.starts_with(R"({"name":")") && has(R"(,"instructions":[{"op":")");
    case OutputKind::kMachine:
      return head.starts_with(R"({"name":")") &&
             (has(R"(,"in_order":true,"issue_width":)") || has(R"("slot":"slot")"));
    case OutputKind::kHeuristic:
      return head.starts_with('{') && has(R"("supersched-heuristic")");
    case OutputKind::kAssembly:
      return std::ranges::any_of(lines_of(head), is_assembly_line);
    case OutputKind::kCpp:
      return head.starts_with("// ") && has("learned by supersched train");
    case OutputKind::kPage:
      return head.starts_with("<!DOCTYPE html>") && has(".series:not(:hover)");
    case OutputKind::kChart:
      return head.starts_with(R"(<svg xmlns="http://www.w3.org/2000/svg" class="chart")") ||
             head.starts_with(R"(<svg xmlns="http://www.w3.org/2000/svg" class="plot")");
    case OutputKind::kGraph:
      return head.starts_with("digraph G {\nlabel=") && has("\nlabelloc=t;\nnode [shape=box];\n");
    case OutputKind::kLabels:
      return head.starts_with("index,block,group,step,cycle,");
  }
  return false;
}

/// Lists the paths that an option names, if its values are files, machines or heuristics.
std::vector<std::string> paths_in(const Option& option) {
  std::string value = option.positional() ? option.usage : option.value_name();
  value = value.substr(0, value.find("..."));
  if (!value.ends_with("FILE") && value != "M" && value != "H") return {};
  std::vector<std::string> paths;
  std::visit(
      [&]<class T>(const T* given) {
        if constexpr (std::is_same_v<T, std::string>) paths = {*given};
        if constexpr (std::is_same_v<T, std::optional<std::string>>) paths = {given->value_or("")};
        if constexpr (std::is_same_v<T, std::vector<std::string>>) paths = *given;
      },
      option.target);
  if (value == "NAME=FILE") {
    for (std::string& path : paths) path.erase(0, path.find('=') + 1);
  }
  std::erase(paths, "");
  return paths;
}

/// Whether the command reads the file. A batch that resumes passes over its results in a folder.
bool is_input(const Options& options, const FileIdentity& file, bool resumed) {
  const auto is_same = [&](const std::string& path) {
    return file == (path == kStandardInput ? identity_of(STDIN_FILENO) : identity_of(path));
  };
  return std::ranges::any_of(options.all(), [&](const Option& option) {
    if (option.output) return false;
    return std::ranges::any_of(paths_in(option), [&](const std::string& path) {
      if (path == kStandardInput || !std::filesystem::is_directory(path)) return is_same(path);
      return !(resumed && option.positional()) && std::ranges::any_of(files_below(path), is_same);
    });
  });
}

/// Says why the option may not write to the path, or is empty if it may.
std::string_view objection(const Options& options, OutputKind kind, const std::string& path) {
  namespace fs = std::filesystem;
  if (is_stream(path)) return "";
  if (fs::is_directory(path)) return "it is a folder";
  const fs::path folder = link_target(path).parent_path();
  if (path.ends_with('/') || !fs::is_directory(folder)) return "its folder does not exist";
  const bool results = kind == OutputKind::kResults;
  if (results && without_compression(path) != path) {
    return "results are saved as plain text; compress the file afterwards";
  }
  if (::access(folder.c_str(), W_OK) != 0) return "its folder is read-only";
  const std::optional<FileIdentity> identity = identity_of(path);
  if (!identity) return "";
  const bool resumed = results && options.flag("--resume");
  if (is_input(options, *identity, resumed)) return "this command also reads it";
  if (::access(path.c_str(), R_OK | W_OK) != 0) return "it is read-only";
  const File file(path, O_RDONLY);
  if (file.locked_by_another()) return "another batch is writing to it";
  if (resumed || options.flag("--overwrite")) return "";
  constexpr std::size_t kHeadBytes = std::size_t{64} << 10;
  std::string head(kHeadBytes, '\0');
  head.resize(file.read(head));
  if (head.empty() || is_of_kind(kind, head)) return "";
  if (!results)
    return "it exists, and is not what this option writes; give --overwrite to replace it";
  return options.find("--resume") != nullptr
             ? "it exists; give --resume to go on with it, or --overwrite"
             : "it exists; give --overwrite to replace it";
}

}  // namespace

void require_safe_output(const Options& options, OutputKind kind, const std::string& path) {
  if (const std::string_view why = objection(options, kind, path); !why.empty()) {
    throw InputError(fmt::format("cannot write {}: {}", path, why));
  }
}

void require_safe_outputs(const Options& options) {
  std::map<std::variant<FileIdentity, std::filesystem::path>, std::string> writers;
  for (const Option& option : options.all()) {
    if (!option.output) continue;
    for (const std::string& path : paths_in(option)) {
      require_safe_output(options, *option.output, path);
      if (path == "/dev/null") continue;
      const auto identity =
          path == kStandardOutput ? identity_of(STDOUT_FILENO) : identity_of(path);
      const std::string name = option.long_name();
      const auto [first, is_new] =
          identity ? writers.emplace(*identity, name) : writers.emplace(link_target(path), name);
      if (!is_new) throw InputError(fmt::format("{} and {} need a file each", first->second, name));
    }
  }
  // After `>> input`, a batch would read its own output without end.
  const File printed(::dup(STDOUT_FILENO), "the output");
  if (const auto identity = identity_of(STDOUT_FILENO);
      identity && printed.size() > 0 && is_input(options, *identity, false)) {
    throw InputError("standard output goes to a file that this command reads");
  }
}

void write_file(const std::string& path, std::string_view text) {
  flush_output();
  OutputFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace supersched::cli
