#include "compiler/validator/liveness.hpp"

#include <numeric>

namespace supersched::validator {

bool may_throw(const Statement& instruction, const InstructionSet& isa) {
  return instruction.handler != kNowhere &&
         (instruction.access == Access::kLoad || instruction.access == Access::kStore) &&
         std::ranges::count(instruction.reads, isa.stack_pointer) == 0;
}

/// A statement is recomputed only when a successor gains a register, so the work is linear.
Liveness::Liveness(const Program& program, const InstructionSet& isa)
    : isa_(isa), live_(program.size()) {
  std::vector<std::vector<int>> jumps_to(program.size());
  for (int k = 0; k < std::ssize(program); ++k) {
    for (const int label : {program[k].target, program[k].handler}) {
      if (label != kNowhere) jumps_to[label].push_back(k);
    }
  }
  std::vector<int> stale(program.size());
  std::iota(stale.begin(), stale.end(), 0);
  while (!stale.empty()) {
    const int place = stale.back();
    stale.pop_back();
    const Units live = recompute(program[place], place);
    if (live == live_[place]) continue;
    live_[place] = live;
    stale.insert(stale.end(), jumps_to[place].begin(), jumps_to[place].end());
    if (place > 0) stale.push_back(place - 1);
  }
}

Units Liveness::before(int place) const { return place == kNowhere ? ~Units() : live_[place]; }

Units Liveness::if_taken(const Statement& branch) const {
  return branch.unread.any() ? ~branch.unread : before(branch.target);
}

Units Liveness::if_thrown(const Statement& instruction) const {
  if (instruction.handler == kNowhere) return {};
  return live_[instruction.handler] & isa_.callee_saved;
}

Units Liveness::recompute(const Statement& statement, int place) const {
  if (statement.kind == Kind::kOpaque) return ~Units();
  if (statement.kind != Kind::kInstruction) return live_[place + 1];
  const bool leaves = statement.unread.any();
  if (statement.fixed && statement.flow != Flow::kJump && !leaves) return ~Units();
  Units live;
  if (statement.flow != Flow::kJump && statement.flow != Flow::kIndirect) live |= live_[place + 1];
  if (statement.flow != Flow::kNext) live |= if_taken(statement);
  for (const Unit unit : statement.writes) live[unit] = live[unit] && leaves;
  for (const Unit unit : statement.reads) live.set(unit);
  live.set(isa_.stack_pointer);  // A signal can come at any time.
  return may_throw(statement, isa_) ? live | if_thrown(statement) : live;
}

}  // namespace supersched::validator
