// What the user or the compiler vouches for, and assembly does not show. The rewriter and the
// validator each work out for themselves what follows from it.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace supersched::validator {

inline constexpr std::uint8_t kAllArguments = 0xff;

/// Arguments are bits, by the order of the integer registers that carry them.
struct FunctionPromises {
  bool no_volatile = false;   ///< No access is volatile or atomic.
  bool standard_abi = false;  ///< Its callers, and what it calls, assume no more than that.
  std::uint8_t pointers = kAllArguments;  ///< The other arguments are numbers.
  std::uint8_t exclusive = 0;             ///< What these reach, no other argument does.
  /// Its callers may count on these whatever the convention says. The bits from 0 are the integer
  /// registers, and those from 32 the floating-point ones.
  std::uint64_t reserved = 0;
};

struct Promises {
  FunctionPromises by_default{};
  std::map<std::string, FunctionPromises, std::less<>> functions{};
  /// The input's lines on which the compiler says that it spills or reloads, and does no more.
  std::set<int> spills{};

  [[nodiscard]] const FunctionPromises& of(std::string_view function) const {
    const auto found = functions.find(function);
    return found == functions.end() ? by_default : found->second;
  }
};

}  // namespace supersched::validator
