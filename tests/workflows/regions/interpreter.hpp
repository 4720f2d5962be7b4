// Runs a function on made-up values, in which any misplaced read or write shows.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/function.hpp"

namespace supersched::testing {

/// All that the outside can see of a run, in order.
struct Behaviour {
  /// Each branch with its operands, each call with its arguments and the memory that it finds, and
  /// the return with its registers and the memory that it leaves.
  std::vector<std::string> events;
  /// What ran between one checkpoint and the next, sorted, of the operations that must never be
  /// speculated: stores, calls, divides and, unless they are safe, loads.
  std::vector<std::vector<std::string>> unsafe;

  friend bool operator==(const Behaviour&, const Behaviour&) = default;
};

/// Code that moves only between blocks that run together crosses branches, but never a loop's head.
enum class Checkpoints : std::uint8_t { kBranches, kLoops };

/// A result is a hash of the operation's name and inputs, and a branch goes where the hash of its
/// operands says. It stops after a return or some dozens of branches.
Behaviour interpret(const Function& function, std::uint64_t seed, bool loads_are_safe,
                    Checkpoints checkpoints = Checkpoints::kBranches);

/// As JSON. It has few registers, so that they collide, and jumps anywhere: so loops, irreducible
/// ones, many-way branches, and empty, unreachable and never-executed blocks all occur.
std::string random_function(unsigned seed);

/// The same, but most of it is nested branches that join again and loops, with more registers.
std::string random_nested_function(unsigned seed);

}  // namespace supersched::testing
