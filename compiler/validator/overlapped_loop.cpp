#include "compiler/validator/overlapped_loop.hpp"

namespace supersched::validator {
namespace {

class LoopWalker {
 public:
  LoopWalker(Reference& reference, const Units& live_out, const OverlappedLoop& loop, int kernel)
      : reference_(reference), live_out_(live_out), loop_(loop), kernel_(kernel) {}

  /// Goes on as if there were always another trip, until it comes to the kernel's label.
  Reason go_to_kernel(Follower& follower, int place) const {
    for (++place; place != kernel_; ++place) {
      const Statement& it = loop_.output[place];
      if (place >= loop_.end || it.flow == Flow::kJump) return "the loop ends without its test";
      if (it.kind != Kind::kInstruction) continue;
      if (Reason reason = follower.run(it)) return reason;
      if (it.flow != Flow::kBranch) continue;
      const Reference::Exit& exit = reference_.exits[follower.branches() - 1];
      const bool repeats = it.is_negated == exit.branch->is_negated;
      if (repeats && it.target != kernel_) return on_line(it) + " repeats another loop";
      if (Reason reason = leave(follower, repeats ? place : it.target, exit, it)) return reason;
      if (repeats) break;
    }
    return {};
  }

 private:
  [[nodiscard]] Reason leave(Follower follower, int place, const Reference::Exit& exit,
                             const Statement& branch) const {
    while (place != loop_.end && ++place != loop_.end) {
      const Statement& it = loop_.output[place];
      if (it.flow == Flow::kBranch || (it.flow == Flow::kJump && it.target < place)) {
        return on_line(it) + " branches after the last trip";
      }
      if (it.flow == Flow::kJump) {
        place = it.target;
      } else if (Reason reason = it.kind == Kind::kInstruction ? follower.run(it) : Reason()) {
        return reason;
      }
    }
    return follower.compare(exit, live_out_,
                            "the end of the loop that leaves on " + on_line(branch));
  }

  Reference& reference_;
  const Units& live_out_;
  const OverlappedLoop& loop_;
  int kernel_;
};

}  // namespace

Reason compare_loops(const InstructionSet& isa, const Instructions& trip, const Units& live_out,
                     const OverlappedLoop& loop) {
  int tests = 0;
  int kernel = kNowhere;
  for (int place = loop.start; place < loop.end; ++place) {
    const Statement& it = loop.output[place];
    const bool goes = it.flow == Flow::kBranch || it.flow == Flow::kJump;
    if (goes ? it.target <= loop.start || it.target > loop.end : it.fixed && !it.is_new) {
      return on_line(it) + " has no place in a loop";
    }
    if (it.flow == Flow::kBranch) ++tests;
    if (goes && it.target < place) kernel = it.target;
  }
  if (kernel == kNowhere || trip.back()->test.empty()) return "the loop does not repeat";

  Reference reference(isa, trip, tests, {});
  const LoopWalker walker(reference, live_out, loop, kernel);
  Follower first(reference, 0);
  if (Reason reason = walker.go_to_kernel(first, loop.start)) return reason;
  const std::size_t in_prologue = first.branches();
  if (Reason reason = walker.go_to_kernel(first, kernel)) return reason;
  Follower later(reference, first.branches() - in_prologue);
  if (Reason reason = walker.go_to_kernel(later, loop.start)) return reason;
  if (first.is_like(later, loop.liveness.before(kernel))) return {};
  return "the kernel does not leave the state that it starts from";
}

}  // namespace supersched::validator
