#include "search/cycles/plain_search.hpp"

#include <fmt/format.h>

#include "search/cycles/applicability.hpp"

namespace supersched::cycles {

void PlainSearch::improve(const Problem& start, Incumbent& incumbent, Slice slice) {
  constexpr std::string_view kPlainSearch = "plain search";
  const Frontier root(ranked_, start);
  while (!incumbent.done()) {
    const Answer answer = search_.find_below(root, incumbent.cost_limit(), slice);
    if (answer == Answer::kUndecided) break;
    if (answer == Answer::kRefuted) {
      incumbent.prove(search_.proved(), kPlainSearch);
    } else {
      Schedule schedule = pinned_cycles(start);
      search_.write_completion(schedule);
      incumbent.offer(schedule, kPlainSearch);
    }
  }
  if (incumbent.logs()) incumbent.log(fmt::format("{}: {} nodes", kPlainSearch, search_.nodes()));
}

}  // namespace supersched::cycles
