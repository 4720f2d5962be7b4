#include "compiler/assembly/preprocessor.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <unistd.h>

#include "compiler/assembly/process.hpp"
#include "models/input_error.hpp"

namespace supersched::assembly {
namespace {

/// The host's own `cpp` would not define the macros of the target and its CPU.
constexpr std::string_view kPreprocessor = "clang-19";
/// With "-" for a name, `#include` would look in the current folder before the file's.
constexpr std::string_view kInputPath = "/dev/stdin";

std::string output_of(std::vector<std::string> command, std::string_view input) {
  const std::array files{File::temporary("the preprocessor's input"),
                         File::temporary("the preprocessor's output"),
                         File::temporary("the preprocessor's messages")};
  files[STDIN_FILENO].write(input);
  if (run_process(std::move(command), {files.data(), &files[1], &files[2]}) == 0)
    return contents_of(files[STDOUT_FILENO]);
  std::istringstream messages(contents_of(files[STDERR_FILENO]));
  std::string line;
  while (std::getline(messages, line) && line.starts_with("In file included")) continue;
  boost::replace_first(line, fmt::format("{}:", kInputPath), "line ");
  throw InputError(
      fmt::format("the C preprocessor fails: {}{}", line,
                  line.ends_with("file not found") ? "; name its folder with -I" : ""));
}

/// Takes out the markers, such as `# 12 "macros.h" 1`, that say where the next line comes from.
std::vector<std::string> follow_markers(const std::string& marked, Text& result) {
  std::vector<std::string> included;
  result.bytes.clear();
  std::istringstream lines(marked);
  Index origin = 1;
  int depth = 0;
  std::size_t settled = 0;
  for (std::string line; std::getline(lines, line);) {
    Index number = 0;
    const std::size_t first = line.find(" \"");
    const std::size_t last = line.rfind('"');
    if (!line.starts_with("# ") || first == std::string::npos ||
        std::from_chars(&line[2], &line[first], number).ptr != &line[first] || first == 1) {
      result.bytes += line + '\n';
      result.origins.push_back(depth == 0 ? origin++ : origin);
      if (depth == 0) settled = result.origins.size();
      continue;
    }
    const std::string_view flags = std::string_view(line).substr(last + 1);
    if (flags.starts_with(" 1")) {
      ++depth;
      included.push_back(line.substr(first + 2, last - first - 2));
    }
    if (flags.starts_with(" 2")) --depth;
    if (depth == 0) origin = number;
    // Only the return from an included file says which line included it.
    for (; depth == 0 && settled < result.origins.size(); ++settled) {
      result.origins[settled] = std::max(1, number - 1);
    }
  }
  return included;
}

}  // namespace

bool has_preprocessor_lines(std::string_view text) {
  return std::ranges::any_of(std::array<std::string_view, 5>{"#define ", "#define\t", "#include \"",
                                                             "#include <", "#endif"},
                             [&](std::string_view start) {
                               return text.starts_with(start) ||
                                      text.find('\n' + std::string(start)) < text.size();
                             });
}

std::vector<std::string> preprocess(Text& text, const std::string& folder, const Cpu& cpu,
                                    std::span<const std::string> defines) {
  std::vector<std::string> command{std::string(kPreprocessor),
                                   "-E",
                                   "-w",
                                   "-xassembler-with-cpp",
                                   "--target=" + cpu.triple,
                                   "-mcpu=" + cpu.name,
                                   "-iquote",
                                   folder,
                                   std::string(kInputPath)};
  for (const std::string& feature : cpu.features) {
    command.insert(command.end(), {"-Xclang", "-target-feature", "-Xclang", feature});
  }
  for (const std::string& each : text.include_folders)
    command.push_back("--include-directory=" + each);
  for (const std::string& each : defines) command.push_back("--define-macro=" + each);
  return follow_markers(output_of(std::move(command), text.bytes), text);
}

}  // namespace supersched::assembly
