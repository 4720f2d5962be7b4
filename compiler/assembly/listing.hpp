// An assembly file, decoded for one CPU.
#pragma once

#include <string>
#include <vector>

#include "compiler/assembly/lines.hpp"

namespace supersched::assembly {

/// The lines from a label that is not local up to the next one.
struct Function {
  std::string_view name;  ///< Empty for what comes before the first such label.
  Index first_line;
  Index end_line;
  bool is_global = false;  ///< Other files can call it, so it returns as the ABI says.
};

/// Its views point into its own text, so it stays where it is made.
class Listing {
 public:
  /// Throws InputError if the text is not assembly for this decoder's instruction set.
  Listing(std::string text, const Decoder& for_cpu);
  Listing(const Listing&) = delete;
  Listing& operator=(const Listing&) = delete;
  ~Listing() = default;

  /// What a line of kind kInstruction expands to.
  [[nodiscard]] std::span<const Operation> operations(Index line) const {
    return decoded_[decoded_at_[line]];
  }

  const Decoder& decoder;
  std::vector<Line> lines;
  std::vector<Function> functions;

 private:
  void decode();
  void require_right_architecture(Index statement_count) const;
  void find_functions();
  [[nodiscard]] bool accesses_may_throw() const;
  void set_barriers(const Function& function, bool accesses_throw);

  std::string text_;
  std::vector<std::vector<Operation>> decoded_;
  std::vector<Index> decoded_at_;  // For each line.
};

/// A file's bytes, or those of standard input for "-". Throws InputError.
std::string read_assembly(const std::string& path);

}  // namespace supersched::assembly
