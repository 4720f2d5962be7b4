#include "workflows/launcher/compiler_call.hpp"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "compiler/assembly/word_tests.hpp"

namespace supersched::assembly {
namespace {

bool takes_next_word(std::string_view option) {
  return is_one_of(option, {"-o",
                            "-x",
                            "-A",
                            "-B",
                            "-D",
                            "-I",
                            "-L",
                            "-U",
                            "-l",
                            "-MF",
                            "-MJ",
                            "-MQ",
                            "-MT",
                            "-Xassembler",
                            "-Xclang",
                            "-Xlinker",
                            "-Xpreprocessor",
                            "-aux-info",
                            "-dumpbase",
                            "-dumpbase-ext",
                            "-dumpdir",
                            "-idirafter",
                            "-imacros",
                            "-include",
                            "-include-pch",
                            "-iprefix",
                            "-iquote",
                            "-isysroot",
                            "-isystem",
                            "-iwithprefix",
                            "-iwithprefixbefore",
                            "-mllvm",
                            "-specs",
                            "-target",
                            "--config",
                            "--param",
                            "--serialize-diagnostics",
                            "--sysroot"});
}

/// With these there is no assembly, or what the compiler writes depends on its doing every step.
bool needs_one_run(std::string_view option) {
  return is_one_of(option, {"-", "-E", "-M", "-MM", "-v", "-###", "-emit-llvm", "-fsyntax-only",
                            "--analyze", "--help", "--version"}) ||
         starts_with_any(option, {"@", "-flto", "-gsplit-dwarf", "-save-temps", "--save-temps",
                                  "-fembed-bitcode", "--output"});
}

bool is_source(const std::string& path, const Words& language) {
  if (!language.empty())
    return is_one_of(language[1], {"c", "c++", "cpp-output", "c++-cpp-output"});
  return is_one_of(std::filesystem::path(path).extension().native(),
                   {".c", ".i", ".ii", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CPP"});
}

}  // namespace

std::optional<CompilerCall> CompilerCall::of(const Words& command) {
  CompilerCall call;
  bool compiles = false;
  auto word = command.begin();
  // Another launcher may come first.
  do {
    call.options.push_back(*word++);
  } while (word != command.end() && !starts_with_any(*word, {"-", "@"}) && !is_source(*word, {}));
  for (; word != command.end(); ++word) {
    const auto option = word;
    if (needs_one_run(*word) || (takes_next_word(*word) && ++word == command.end()))
      return std::nullopt;
    const auto value = [&] { return word == option ? option->substr(2) : *word; };
    if (*option == "-c" || *option == "-S") {
      compiles = true;
      call.assembles = call.assembles && *option == "-c";
    } else if (option->starts_with("-o")) {
      call.output = value();
    } else if (option->starts_with("-x")) {
      if (!call.sources.empty()) return std::nullopt;
      call.language = {"-x", value()};
    } else if (option->starts_with('-')) {
      const bool writes = starts_with_any(
          *option, {"-M", "-Wp,-M", "--serialize-diagnostics", "-H", "-ftime-trace"});
      std::copy(option, word + 1, std::back_inserter(writes ? call.side_outputs : call.options));
    } else if (is_source(*option, call.language)) {
      call.sources.push_back(*option);
    } else {
      return std::nullopt;
    }
  }
  const std::filesystem::file_status output = std::filesystem::symlink_status(call.output);
  const bool is_file = call.output != "-" && (!exists(output) || is_regular_file(output));
  if (!compiles || !is_file || call.sources.empty() ||
      (call.sources.size() > 1 && !call.output.empty()))
    return std::nullopt;
  return call;
}

std::optional<std::string> CompilerCall::value_of(std::string_view start) const {
  for (const std::string& option : std::views::reverse(options)) {
    if (option.starts_with(start)) return option.substr(start.size());
  }
  return std::nullopt;
}

std::string CompilerCall::output_of(const std::string& source) const {
  return output.empty() ? std::filesystem::path(source).stem().string() + (assembles ? ".o" : ".s")
                        : output;
}

}  // namespace supersched::assembly
