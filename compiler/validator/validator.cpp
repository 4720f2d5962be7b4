// The fixed statements cut both programs into pairs of stretches. If each pair starts with the same
// values in the input's live registers, and leaves by the same exit with the same events and the
// same values in the registers that are live there, then by induction the programs do the same.
#include "compiler/validator/validator.hpp"

#include <optional>
#include <set>
#include <span>
#include <utility>

#include "compiler/validator/execution.hpp"
#include "compiler/validator/instruction_set.hpp"
#include "compiler/validator/liveness.hpp"
#include "compiler/validator/overlapped_loop.hpp"
#include "compiler/validator/program.hpp"
#include "compiler/validator/transcript.hpp"

namespace supersched::validator {
namespace {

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

/// LLD takes such a pair for one load of an address, even if a branch enters between the two.
bool is_got_pair(const Statement& first, const Statement& second, bool across_label) {
  return across_label && first.opcode == "ADRP" && holds_any(first.text, {":got:"}) &&
         holds_any(second.text, {":got_lo12:"});
}

constexpr std::string_view kErratum =
    "a multiply-add follows an access, which is the Cortex-A53's erratum 835769";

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

/// Each operation with the source position that a debugger gives it. A branch may be turned round.
using Positions = std::multiset<std::pair<std::string_view, std::array<int, 3>>>;

Positions positions_of(const Program& program, int begin, int end) {
  Positions positions;
  for (const Statement& it : std::span(program).first(end + 1).subspan(begin)) {
    if (it.kind != Kind::kInstruction) continue;
    positions.emplace(it.test.empty() ? it.opcode : it.test, it.source_position);
  }
  return positions;
}

class Comparison {
 public:
  Comparison(std::string_view input, std::string_view output, const Target& target,
             const Promises& promises)
      : isa_(target), has_erratum_(target.cpu == "cortex-a53" || target.cpu == "generic") {
    Transcript written = transcribe(input, isa_, target.include_folders);
    const std::set<std::string> old_labels = loop_labels_in(written);
    input_ = link(std::move(written), isa_, promises, old_labels);
    output_ = link(transcribe(output, isa_, target.include_folders), isa_, promises, old_labels);
    liveness_.emplace(input_, isa_);
  }

  [[nodiscard]] std::vector<Failure> failures() {
    std::vector<Failure> failures;
    std::optional<Failure> last_change;  // Its last `.loc` stays in force after it.
    int i = 0;
    int o = 0;
    while (i < std::ssize(input_) && o < std::ssize(output_)) {
      Stretch before = stretch_at(input_, i);
      Stretch after = stretch_at(output_, o);
      Reason reason;
      if (output_[o].is_new && cut_to_loops(before, after)) {
        last_change = all_lines(after);
        reason = compare_loop(before, after);
      } else if (const Statement& fixed = output_[after.end]; !is_same(input_[before.end], fixed)) {
        return {{fixed.line, fixed.line,
                 "it is not what the input has next, on " + on_line(input_[before.end])}};
      } else {
        if (!std::ranges::equal(before.code, after.code, is_same_instruction)) {
          last_change = changed_lines(before, after);
          reason = compare(before, after);
        }
        if (!reason && !have_same_positions(before, after)) {
          reason = "an instruction up to " + on_line(fixed) + " is under another .loc";
        }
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

  [[nodiscard]] bool have_same_positions(const Stretch& before, const Stretch& after) const {
    return positions_of(input_, before.begin, before.end) ==
           positions_of(output_, after.begin, after.end);
  }

  /// Ends the first at a branch to its own start, and the second at its loop's last label.
  bool cut_to_loops(Stretch& before, Stretch& after) const {
    const auto branch = std::ranges::find(before.code, Flow::kBranch, &Statement::flow);
    const std::string last_label = output_[after.begin].text + std::string(kLoopEnd);
    const auto end =
        std::find_if(output_.begin() + after.begin, output_.end(),
                     [&](const Statement& it) { return it.is_new && it.text == last_label; });
    if (branch == before.code.end() || (*branch)->target != before.begin - 1 ||
        end == output_.end())
      return false;
    before.end = static_cast<int>(*branch - input_.data());
    before.code.erase(branch + 1, before.code.end());
    after.end = static_cast<int>(end - output_.begin());
    return true;
  }

  [[nodiscard]] Reason compare_loop(const Stretch& before, const Stretch& after) {
    if (input_[before.begin].frozen) return "the function counts on where its instructions are";
    if (std::ranges::any_of(before.code,
                            [&](const Statement* it) { return may_throw(*it, isa_); })) {
      return "an access in the loop may throw";
    }
    if (has_erratum_ && count_pairs(input_, before, is_erratum_835769) == 0 &&
        count_pairs(output_, after, is_erratum_835769) > 0) {
      return std::string(kErratum);
    }
    const Positions written = positions_of(input_, before.begin, before.end);
    for (int k = after.begin; k < after.end; ++k) {
      if (output_[k].sum || output_[k].flow == Flow::kJump ||
          std::ranges::includes(written, positions_of(output_, k, k)))
        continue;
      return on_line(output_[k]) + " is not in the input's loop under that .loc";
    }
    if (!output_liveness_) output_liveness_.emplace(output_, isa_);
    return compare_loops(isa_, before.code, liveness_->before(before.end + 1),
                         {output_, after.begin, after.end, *output_liveness_});
  }

  [[nodiscard]] Reason compare(const Stretch& before, const Stretch& after) const {
    if (input_[before.begin].frozen) return "the function counts on where its instructions are";
    const auto has_new = [&](auto is_pair) {
      return count_pairs(output_, after, is_pair) > count_pairs(input_, before, is_pair);
    };
    if (has_new(is_got_pair)) return "a linker may relax an adrp and a load that a label parts";
    if (has_erratum_ && has_new(is_erratum_835769)) return std::string(kErratum);

    // The ends of a call site's range are fixed labels, so a stretch has one handler.
    Reference reference(isa_, before.code, 1, liveness_->if_thrown(input_[before.begin]));
    Follower follower(reference, 0);
    for (const Statement* it : after.code) {
      if (Reason reason = follower.run(*it)) return reason;
      if (it->flow != Flow::kBranch) continue;
      const Reference::Exit& exit = reference.exits[follower.branches() - 1];
      const std::string where = "the branch on " + on_line(*it);
      if (it->opcode != exit.branch->opcode || it->text != exit.branch->text)
        return where + " goes elsewhere";
      if (Reason reason = follower.compare(exit, liveness_->if_taken(*exit.branch), where))
        return reason;
    }
    if (follower.branches() + 1 != reference.exits.size()) return "the number of branches differs";
    return follower.compare(reference.exits.back(), liveness_->before(before.end), "the end");
  }

  InstructionSet isa_;
  bool has_erratum_;
  Program input_;
  Program output_;
  std::optional<Liveness> liveness_;
  std::optional<Liveness> output_liveness_;  // Only a loop needs it.
};

}  // namespace

std::vector<Failure> validate(std::string_view input, std::string_view output, const Target& target,
                              const Promises& promises) {
  return Comparison(input, output, target, promises).failures();
}

}  // namespace supersched::validator
