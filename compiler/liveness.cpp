#include "compiler/liveness.hpp"

#include <algorithm>
#include <utility>

namespace supersched {

std::vector<RegisterSet> FlowGraph::live_in() && {
  std::ranges::stable_sort(accesses_, {}, &Access::reg);
  std::vector<RegisterSet> live(predecessors_.size());
  std::vector<Register> decided(predecessors_.size(), -1);  // The last one settled for the block.
  std::vector<Index> pending;
  for (auto access = accesses_.begin(); access != accesses_.end();) {
    const Register reg = access->reg;
    for (; access != accesses_.end() && access->reg == reg; ++access) {
      const bool is_first = std::exchange(decided[access->block], reg) != reg;
      if (is_first && !access->writes) pending.push_back(access->block);
    }
    while (!pending.empty()) {
      const Index block = pending.back();
      pending.pop_back();
      live[block].push_back(reg);
      for (const Index before : predecessors_[block]) {
        if (std::exchange(decided[before], reg) != reg) pending.push_back(before);
      }
    }
  }
  return live;
}

}  // namespace supersched
