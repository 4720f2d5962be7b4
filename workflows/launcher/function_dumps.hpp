// Promises from a compiler's own form of its functions. What is not recognized promises nothing.
#pragma once

#include <string_view>

#include "compiler/validator/promises.hpp"

namespace supersched::assembly {

using PromisesByName = decltype(validator::Promises::functions);

/// How the target passes arguments.
struct ArgumentRules {
  int pointer_bits;
  bool has_float_registers;
  bool has_result_register;  ///< The address for a large result takes no argument's register.
};

/// The text is a module of LLVM IR.
PromisesByName promises_in_ir(std::string_view text, const ArgumentRules& rules);

/// The text is GCC's -fdump-tree-optimized.
PromisesByName promises_in_gimple(std::string_view text, const ArgumentRules& rules);

}  // namespace supersched::assembly
