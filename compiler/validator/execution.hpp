// Symbolic execution. A sum is followed as one, and any other instruction is an unknown function of
// its operands. So two values are known to be equal only if the same operations made them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include <llvm/ADT/StringMap.h>

#include "compiler/validator/instruction_set.hpp"

namespace supersched::validator {

using Instructions = std::vector<const Statement*>;
using Reason = std::optional<std::string>;

/// It is a sum of multiples of unknown values, plus a constant. Arithmetic wraps.
struct Value {
  std::uint32_t multiples = 0;  ///< Below kMostUnits, it is what that register held at the start.
  std::uint64_t constant = 0;

  friend auto operator<=>(const Value&, const Value&) = default;
};
using Registers = std::vector<Value>;

/// The input, run for some trips, against which an output is followed.
class Reference {
 public:
  /// What is done that cannot be undone: an access, a prefetch, or setting a status bit.
  struct Event {
    const Statement* instruction;
    std::size_t branches;  ///< So many come before it.
    std::optional<Value> address;
    std::uint32_t results;  ///< The values that it gives are this unknown and the next ones.
  };
  /// The state in which control leaves, by a conditional branch or at the end.
  struct Exit {
    const Statement* branch;  ///< It is null at the end.
    std::uint32_t test;
    Registers registers;
    std::size_t events;  ///< So many come before it.
  };

  /// No instruction is fixed. An access also shows the registers of `seen_if_thrown`.
  Reference(const InstructionSet& instruction_set, const Instructions& code, int trips,
            const Units& seen_if_thrown);

  [[nodiscard]] Registers initial_registers() const;
  /// Names the operation with its operands' values. The next unknowns are left for its results.
  std::uint32_t identify(const Statement& instruction, const Registers& registers);
  void write_results(const Statement& instruction, std::uint32_t results, Registers& registers);
  [[nodiscard]] bool keep_order(const Event& a, const Event& b) const;

  const InstructionSet& isa;
  std::vector<Event> events;
  std::unordered_map<std::uint32_t, std::vector<std::size_t>> events_of;  ///< They are by identity.
  std::vector<Exit> exits;

 private:
  using Multiples = std::map<std::uint32_t, std::uint64_t>;

  Value evaluate(const Sum& sum, const Registers& registers);
  [[nodiscard]] Multiples multiples_of(std::uint32_t number) const;
  std::uint32_t add_event(const Statement& instruction, std::uint32_t identity,
                          const Registers& registers);
  std::uint32_t fresh(const Statement& instruction);
  [[nodiscard]] bool are_apart(const Event& a, const Event& b) const;

  Units seen_if_thrown_;
  llvm::StringMap<std::uint32_t>
      identities_;  // Whole keys are compared: a collision would pass wrong code.
  std::map<Multiples, std::uint32_t> sums_;
  std::unordered_map<std::uint32_t, const Multiples*> terms_of_;
  std::uint32_t next_ = kMostUnits;
};

/// Runs an output's instructions. Each event must be one of the reference's, in an order that
/// differs from its own only by swaps that cannot be seen.
class Follower {
 public:
  /// It starts where the reference is after so many of its branches.
  Follower(Reference& reference, std::size_t branches);

  /// A branch must test what the reference's next one does.
  Reason run(const Statement& instruction);
  /// Whether control may leave now, as it does at that exit.
  [[nodiscard]] Reason compare(const Reference::Exit& exit, const Units& live,
                               const std::string& where) const;
  [[nodiscard]] bool is_like(const Follower& other, const Units& live) const;
  [[nodiscard]] std::size_t branches() const { return branches_; }

 private:
  Reference* reference_;
  Registers registers_;
  std::size_t branches_;
  std::vector<bool> has_run_;
  std::size_t first_waiting_ = 0;  // All events before it have run.
};

std::string on_line(const Statement& statement);

}  // namespace supersched::validator
