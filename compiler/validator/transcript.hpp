// Runs LLVM's assembler on a text and writes down what it emits, with macros, aliases and
// conditions resolved.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/validator/instruction_set.hpp"
#include "compiler/validator/statement.hpp"

namespace supersched::validator {

struct Section {
  std::string name;
  bool writable;
  std::vector<Statement> statements{};
};

struct Transcript {
  /// Each subsection is one. The first holds `.file` and `.set`, whose place among code is free.
  std::vector<Section> sections;
  /// The value that each label of a pool of `ldr x0, =value` holds. The pools' order follows the
  /// loads', so their entries are left out of the sections.
  std::unordered_map<std::string, std::string> literals;
  /// For each number that a rejected statement uses as in `1f`, the labels that it may mean.
  std::vector<std::string> labels_of_rejected;
};

Transcript transcribe(std::string_view text, const InstructionSet& isa,
                      const std::vector<std::string>& include_folders);

/// The names, numbers and quoted strings of a statement's text, as views of it.
std::vector<std::string_view> words_in(std::string_view text);

}  // namespace supersched::validator
