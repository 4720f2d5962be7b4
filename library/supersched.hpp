// The one header that the library's users include. docs/library.md is its manual.
//
// No function prints, starts a process or keeps anything between calls, and any of them may run on
// several threads at once. Each validates its block and machine, and throws InputError for a fault.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>

#include "library/compare.hpp"
#include "library/environment.hpp"
#include "models/block.hpp"
#include "models/budget.hpp"
#include "models/checker.hpp"
#include "models/input_error.hpp"
#include "models/machine.hpp"
#include "models/result.hpp"
#include "solver/labels/labels.hpp"

namespace supersched {

/// A built-in machine by its name, or else the one in that file.
Machine find_machine(const std::string& name_or_path);

/// One block from its text, as JSON or DOT. With a machine, the latencies and occupancies that it
/// leaves out are filled in. With none they are kUnstated, and each later call's machine decides.
/// `latency_attribute` names the DOT attribute that holds latencies, such as "label".
Block read_block(std::string_view text, const Machine& machine = {},
                 std::string_view latency_attribute = {});

struct SearchSettings {
  int threads = 1;
  std::uint64_t seed = 1;
  std::size_t memory_bytes = std::size_t{256} << 20;  ///< It caps the tables of seen states.
};

/// The best schedule, proved if the limits allow.
Result solve(const Block& block, const Machine& machine, const Limits& limits = {},
             const SearchSettings& settings = {});

/// The same, with the result's `tradeoff` for that register file. The limits are for all of it.
Result tradeoff(const Block& block, const Machine& machine, const std::string& file,
                const Limits& limits = {}, const SearchSettings& settings = {});

/// As solve(), with a `proof` that verify_proof() can check, or else the reason in `no_proof`.
Result certify(const Block& block, const Machine& machine, const Limits& limits = {},
               const SearchSettings& settings = {});

/// A lower bound on the cost, with no search.
double bound(const Block& block, const Machine& machine);

/// The schedule of a built-in heuristic, or of one in a file. Only those that search heed `limits`.
Result schedule(const Block& block, const Machine& machine, const std::string& heuristic = "dhasy",
                const Limits& limits = {.seconds = 0.1});

struct LabelSettings {
  /// The walk takes this heuristic's favourite among the optimal choices.
  std::string heuristic = "dhasy";
  bool follow = false;  ///< The walk takes the heuristic's own choices, mistakes included.
  std::uint64_t steps = std::numeric_limits<std::uint64_t>::max();
  bool regret = false;
  SearchSettings search{};
};

/// Which of a list scheduler's choices can still reach the optimum, at each step of a walk.
Labels label(const Block& block, const Machine& machine, const Limits& limits = {},
             const LabelSettings& settings = {});

/// Checks any schedule, and its order unless that is empty. With no options given, any that fit
/// will do.
Verdict verify(const Block& block, const Machine& machine, std::span<const Cycle> cycles,
               std::span<const Index> order = {}, std::span<const Index> options = {});

/// Checks a result's schedule, if it has one, and that its proof shows its status and its bound. A
/// result with no proof is not valid.
Verdict verify_proof(const Block& block, const Machine& machine, const Result& result);

}  // namespace supersched
