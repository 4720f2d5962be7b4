// The fixed statements cut both programs into pairs of stretches. If each pair starts with the same
// values in the input's live registers, and leaves by the same exit with the same events and the
// same values in the registers that are live there, then by induction the programs do the same.
#include "compiler/validator/validator.hpp"

#include <optional>
#include <span>
#include <utility>

#include "compiler/validator/execution.hpp"
#include "compiler/validator/instruction_set.hpp"
#include "compiler/validator/liveness.hpp"
#include "compiler/validator/program.hpp"
#include "compiler/validator/transcript.hpp"

namespace supersched::validator {
namespace {

using Instructions = std::vector<const Statement*>;
using Reason = std::optional<std::string>;

/// The instructions between two fixed statements. Only its start can be entered.
struct Stretch {
  Instructions code;
  int begin;
  int end;  ///< The fixed statement after it.
};

Stretch stretch_at(const Program& program, int begin) {
  Stretch stretch{{}, begin, begin};
  for (; !program[stretch.end].fixed; ++stretch.end) {
    const Statement& statement = program[stretch.end];
    if (statement.kind == Kind::kInstruction) stretch.code.push_back(&statement);
  }
  return stretch;
}

bool is_same_instruction(const Statement* a, const Statement* b) { return is_same(*a, *b); }

std::string on_line(const Statement& statement) { return "line " + std::to_string(statement.line); }

/// LLD takes such a pair for one load of an address, even if a branch enters between the two.
bool is_got_pair(const Statement& first, const Statement& second, bool across_label) {
  return across_label && first.opcode == "ADRP" && holds_any(first.text, {":got:"}) &&
         holds_any(second.text, {":got_lo12:"});
}

/// On the Cortex-A53, a 64-bit multiply-add directly after an access can give a wrong result.
bool is_erratum_835769(const Statement& first, const Statement& second, bool /*across_label*/) {
  return (first.access != Access::kNone || first.opcode.starts_with("PRF")) &&
         starts_with_any(second.opcode,
                         {"MADDX", "MSUBX", "SMADDL", "SMSUBL", "UMADDL", "UMSUBL"}) &&
         !second.text.ends_with("%XZR");
}

/// How many of the neighbours in the stretch and at its two ends are such a pair.
int count_pairs(const Program& program, const Stretch& stretch,
                bool (*is_pair)(const Statement&, const Statement&, bool)) {
  const auto is_code = [&](int k) {
    return program[k].kind == Kind::kInstruction || program[k].kind == Kind::kOpaque;
  };
  int first = stretch.begin - 1;
  while (first > 0 && !is_code(first)) --first;
  int count = 0;
  bool across_label = false;
  for (int second = first + 1; first < stretch.end; ++second) {
    across_label |= program[second].kind == Kind::kLabel && program[second].fixed;
    if (!is_code(second)) continue;
    count += is_pair(program[first], program[second], std::exchange(across_label, false)) ? 1 : 0;
    first = second;
  }
  return count;
}

/// Each operation with the source position that a debugger gives it.
auto positions_of(const Program& program, const Stretch& stretch) {
  std::vector<std::pair<std::string_view, std::array<int, 3>>> positions;
  for (int k = stretch.begin; k <= stretch.end; ++k) {
    if (program[k].kind != Kind::kInstruction) continue;
    positions.emplace_back(program[k].opcode, program[k].source_position);
  }
  std::ranges::sort(positions);
  return positions;
}

class Comparison {
 public:
  Comparison(std::string_view input, std::string_view output, const Target& target,
             const Promises& promises)
      : isa_(target),
        promises_(promises),
        has_erratum_(target.cpu == "cortex-a53" || target.cpu == "generic"),
        input_(link(transcribe(input, isa_, target.include_folders))),
        output_(link(transcribe(output, isa_, target.include_folders))),
        liveness_(input_, isa_) {}

  [[nodiscard]] std::vector<Failure> failures() const {
    std::vector<Failure> failures;
    std::optional<Failure> last_change;  // Its last `.loc` stays in force after it.
    int i = 0;
    int o = 0;
    while (i < std::ssize(input_) && o < std::ssize(output_)) {
      const Stretch before = stretch_at(input_, i);
      const Stretch after = stretch_at(output_, o);
      const Statement& fixed = output_[after.end];
      if (!is_same(input_[before.end], fixed)) {
        return {{fixed.line, fixed.line,
                 "it is not what the input has next, on " + on_line(input_[before.end])}};
      }
      Reason reason;
      if (!std::ranges::equal(before.code, after.code, is_same_instruction)) {
        last_change = changed_lines(before, after);
        reason = compare(before, after);
      }
      if (!reason && positions_of(input_, before) != positions_of(output_, after)) {
        reason = "an instruction up to " + on_line(fixed) + " is under another .loc";
      }
      if (reason) {
        failures.push_back(std::exchange(last_change, {}).value_or(all_lines(after)));
        failures.back().reason = *reason;
      }
      i = before.end + 1;
      o = after.end + 1;
    }
    if (i == std::ssize(input_) && o == std::ssize(output_)) return failures;
    const int line = output_[std::min<std::size_t>(o, output_.size() - 1)].line;
    return {{line, line, "the sections are not those of the input"}};
  }

 private:
  [[nodiscard]] Failure all_lines(const Stretch& after) const {
    return {output_[after.begin].line, output_[after.end].line, ""};
  }

  [[nodiscard]] Failure changed_lines(const Stretch& before, const Stretch& after) const {
    const Instructions& a = after.code;
    const Instructions& b = before.code;
    const auto first = std::ranges::mismatch(a, b, is_same_instruction).in1;
    const auto last =
        std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend(), is_same_instruction).first;
    if (first >= last.base()) return all_lines(after);  // Something is missing.
    return {(*first)->line, (*last)->line, ""};
  }

  [[nodiscard]] Reason compare(const Stretch& before, const Stretch& after) const {
    if (input_[before.begin].frozen) return "the function counts on where its instructions are";
    const auto has_new = [&](auto is_pair) {
      return count_pairs(output_, after, is_pair) > count_pairs(input_, before, is_pair);
    };
    if (has_new(is_got_pair)) return "a linker may relax an adrp and a load that a label parts";
    if (has_erratum_ && has_new(is_erratum_835769)) {
      return "a multiply-add follows an access, which is the Cortex-A53's erratum 835769";
    }

    // The ends of a call site's range are fixed labels, so a stretch has one handler.
    const Units seen_if_thrown = liveness_.if_thrown(input_[before.begin]);
    Executor executor(isa_, promises_);
    const std::vector<Exit> right = executor.run(before.code, seen_if_thrown);
    const std::vector<Exit> got = executor.run(after.code, seen_if_thrown);
    if (right.size() != got.size()) return "the number of branches differs";
    for (std::size_t k = 0; k < right.size(); ++k) {
      const int next = right[k].branch != nullptr ? right[k].branch->target : before.end;
      if (Reason reason = compare_exits(right[k], got[k], liveness_.before(next))) return reason;
    }
    return {};
  }

  [[nodiscard]] Reason compare_exits(const Exit& right, const Exit& got, const Units& live) const {
    const std::string where =
        got.branch != nullptr ? "the branch on " + on_line(*got.branch) : "the end";
    if (right.decision != got.decision) return where + " decides by other values";
    const auto [lost, extra] =
        std::ranges::mismatch(right.events, got.events, {}, &Event::value, &Event::value);
    if (lost != right.events.end() && (extra == got.events.end() || lost->value < extra->value)) {
      return "the input's " + on_line(*lost->instruction) +
             " does not run with the same values, memory and order before " + where;
    }
    if (extra != got.events.end()) {
      return on_line(*extra->instruction) + " does what the input does not do before " + where;
    }
    for (std::size_t unit = 0; unit < right.registers.size(); ++unit) {
      if (live[unit] && right.registers[unit] != got.registers[unit]) {
        return isa_.name_of(static_cast<Unit>(unit)) + " holds another value at " + where;
      }
    }
    return {};
  }

  InstructionSet isa_;
  Promises promises_;
  bool has_erratum_;
  Program input_;
  Program output_;
  Liveness liveness_;
};

}  // namespace

std::vector<Failure> validate(std::string_view input, std::string_view output, const Target& target,
                              const Promises& promises) {
  return Comparison(input, output, target, promises).failures();
}

}  // namespace supersched::validator
