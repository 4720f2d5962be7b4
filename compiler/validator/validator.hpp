// Checks that rewritten assembly does what the original did. It reads both texts afresh and shares
// no code with what rewrote them, so a fault must be made twice to pass. See docs/validation.md.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/validator/promises.hpp"

namespace supersched::validator {

/// How both texts are assembled.
struct Target {
  std::string triple;                          ///< Such as "aarch64-linux-gnu".
  std::string cpu;                             ///< LLVM's name for it.
  std::string features{};                      ///< Beyond the CPU's own, as in "+aes,+sha2".
  std::vector<std::string> include_folders{};  ///< Where `.include` and `.incbin` look.
};

/// A loop whose trips overlap stands between two new labels that start so, directly after its old
/// one. The second ends in kLoopEnd. Its inner labels start so too.
inline constexpr std::string_view kLoopLabel = ".Lpipelined";
inline constexpr std::string_view kLoopEnd = "_end";

/// Lines of the output, counted from 1 and inclusive, that are not shown to do what the input did.
struct Failure {
  int first_line;
  int last_line;
  std::string reason;
};

/// The output is right if there is no failure. Both texts have been through the C preprocessor if
/// they need it. A failure's lines overlap the changes that cause it, unless the texts differ in
/// something that may never change: then it is the only failure, and names the first such line.
std::vector<Failure> validate(std::string_view input, std::string_view output, const Target& target,
                              const Promises& promises);

}  // namespace supersched::validator
