// What a compiler knows and its assembly does not show. Both compilers can write each function as
// it is after inlining, in the run that makes the assembly.
#pragma once

#include <filesystem>
#include <string>

#include "compiler/assembly/listing.hpp"
#include "workflows/launcher/compiler_call.hpp"

namespace supersched::assembly {

class CompilerFacts {
 public:
  /// The compiler may write in the folder.
  CompilerFacts(const CompilerCall& call, const std::string& source, std::filesystem::path folder);

  [[nodiscard]] bool is_clang() const { return clang_release_ > 0; }
  /// These make the compiler write its functions into the folder.
  [[nodiscard]] Words options() const;
  /// It reads what the compiler has written. Throws InputError if a flag reserves an unknown
  /// register.
  void add_promises(Listing& listing) const;

 private:
  [[nodiscard]] RegisterMask reserved_registers(Architecture architecture) const;
  [[nodiscard]] bool has_flag(std::string_view part) const;

  const CompilerCall& call_;
  std::filesystem::path folder_;
  int clang_release_;
  std::string preprocessed_;  // It has the macros' definitions too. Clang's IR makes it needless.
};

}  // namespace supersched::assembly
