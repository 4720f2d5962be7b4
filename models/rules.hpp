// What a problem asks of a schedule beyond latencies, releases and reservations, which all have.
//
// To add a rule, name it here and set it in make_problem(). No technique lists it yet, so none is
// used on such a problem, and the Gecode model does not compile until it posts the rule.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>

namespace supersched {

enum class Rule : std::uint8_t {
  kPins,       ///< Some instructions must issue in given cycles.
  kPinsAhead,  ///< A pin lies after the first free cycle, or waits for a free instruction.
  kTree,       ///< Paths fork, and capacities hold on each path and not over the whole block.
  kPipeline,   ///< Only the cycles that an in-order pipeline gives some order are a schedule.
  kRegisters,  ///< A file has fewer registers than values, and only so many may be live at once.
  kGreatestDelays,  ///< Some edges limit how long after their source their target may issue.
  kOptions,  ///< Keeping the reservations does not ensure that each instruction has a free option.
};

inline constexpr std::array kAllRules{Rule::kPins,     Rule::kPinsAhead, Rule::kTree,
                                      Rule::kPipeline, Rule::kRegisters, Rule::kGreatestDelays,
                                      Rule::kOptions};

class Rules {
 public:
  constexpr Rules(std::initializer_list<Rule> rules = {}) {
    for (const Rule rule : rules) set(rule, true);
  }

  constexpr void set(Rule rule, bool holds) {
    bits_ = holds ? bits_ | bit(rule) : bits_ & ~bit(rule);
  }

  [[nodiscard]] constexpr bool has(Rule rule) const { return (bits_ & bit(rule)) != 0; }
  [[nodiscard]] constexpr bool within(Rules other) const { return without(other).bits_ == 0; }

  [[nodiscard]] constexpr bool has_any(Rules other) const { return (bits_ & other.bits_) != 0; }

  [[nodiscard]] constexpr Rules with(Rules other) const {
    other.bits_ |= bits_;
    return other;
  }

  [[nodiscard]] constexpr Rules without(Rules other) const {
    other.bits_ = bits_ & ~other.bits_;
    return other;
  }

 private:
  static constexpr unsigned bit(Rule rule) { return 1U << static_cast<unsigned>(rule); }

  unsigned bits_ = 0;
};

/// These only forbid schedules. So whatever is true of every schedule without them stays true, but
/// an argument that moves an instruction does not hold. See side_constraints.hpp.
inline constexpr Rules kSideConstraints{Rule::kRegisters, Rule::kGreatestDelays, Rule::kOptions};

}  // namespace supersched
