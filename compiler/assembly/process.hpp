// Runs another program, such as a compiler.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "formats/file.hpp"

namespace supersched::assembly {

using Words = std::vector<std::string>;

/// These take the place of the standard input, output and error, except where they are null.
using Streams = std::array<const File*, 3>;

/// Waits for it, and gives its status as a shell does. Throws InputError if there is no such
/// program.
int run_process(Words command, const Streams& streams = {});

/// It takes this process's place. Throws InputError.
[[noreturn]] void become(Words command);

/// The file that running the program would run, or empty.
std::filesystem::path path_of(const std::string& program);

Words joined(std::initializer_list<Words> parts);
std::string contents_of(const File& file);

}  // namespace supersched::assembly
