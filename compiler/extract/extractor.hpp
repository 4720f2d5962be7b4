// From LLVM IR to functions, in plain data. LLVM's code generators are in a module of their own,
// which is loaded on first use. docs/extract.md says what becomes of each instruction.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compiler/assembly/decoder.hpp"
#include "compiler/function.hpp"
#include "models/machine.hpp"

namespace supersched::extract {

enum class Stage : std::uint8_t { kBeforeAllocation, kAfterAllocation };

struct Settings {
  std::string cpu{};  ///< If it is empty, each function has the one that it was compiled for.
  Stage stage = Stage::kBeforeAllocation;
  bool own_classes =
      false;  ///< The classes are those of the CPU's machine, and not the usual five.
};

/// What a file gave, besides its functions.
struct Findings {
  std::optional<Machine> machine{};  ///< With `own_classes`, if there was a function.
  std::vector<std::string> warnings{};
};

using FunctionSink = std::function<void(Function)>;

struct ExtractModule {
  /// `code` is IR or bitcode. Wrong input throws InputError where LLVM allows that. Elsewhere it
  /// ends the process, with a line on standard error, and damaged bitcode may crash it.
  Findings (*extract)(const std::string& code, const Settings& settings, const FunctionSink& sink);
};

/// Throws InputError if the module is not built.
inline const ExtractModule& extract_module() {
  return *static_cast<const ExtractModule*>(
      assembly::load_module("supersched_extract", "reading LLVM IR"));
}

}  // namespace supersched::extract
