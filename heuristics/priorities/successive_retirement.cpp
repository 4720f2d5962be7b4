// Each exit in turn as soon as possible, with no thought for the later ones (Russell, section
// 3.1.2). The source gives no order among one exit's instructions, so we use the critical-path
// heuristic towards that exit.
#include <tuple>

#include "bounds/critical_path.hpp"
#include "heuristics/priorities/first_exits.hpp"
#include "heuristics/priorities/priorities.hpp"

namespace supersched {

Chooser successive_retirement_chooser(const Problem& problem) {
  return choose_greatest(
      [first = first_exits(problem), tails = Tails(problem)](const ListState& state, Index node) {
        return std::tuple(-first[node], tails.to_exit(first[node])[node], -state.earliest(node));
      });
}

}  // namespace supersched
