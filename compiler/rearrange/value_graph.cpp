#include "compiler/rearrange/value_graph.hpp"

#include <algorithm>

namespace supersched::assembly {
namespace {

/// Goes from an access over the writes of its base, backwards or forwards, for as long as they are
/// increments and the offset still fits. The write that stops it keeps its dependence.
void pass_increments(ValueGraph& graph, const RegionCode& code, const Webs& webs, Index access,
                     std::span<const Index> writers, int direction) {
  const MemoryReference& memory = code.operations[access].memory;
  const Index count = count_of(writers);
  const bool backwards = direction < 0;
  std::int64_t offset = memory.address.value().constant;
  // The access may load its own base, and that write comes after it.
  Index k = static_cast<Index>(std::ranges::lower_bound(writers, access) - writers.begin()) -
            (backwards ? 1 : 0);
  for (int distance = 0; count > 0; k += direction) {
    if (k < 0 || k == count) {
      if (!code.is_loop) return;
      k -= direction * count;
      distance -= direction;
    }
    const Encoding& writer = code.operations[writers[k]].encoding;
    offset -= direction * writer.sum.constant;
    if (writer.increments(memory.base) && memory.offsets.has(offset) &&
        std::abs(distance) <= kMostStages) {
      graph.passable[access].push_back({writers[k], distance, backwards, writer.sum.constant});
      continue;
    }
    if (backwards) {
      graph.dependences.push_back({writers[k], access, Hazard::kTrue, memory.base, distance});
    } else if (webs.updates(writers[k], memory.base)) {
      graph.dependences.push_back({access, writers[k], Hazard::kAnti, memory.base, -distance});
    }
    return;
  }
}

}  // namespace

ValueGraph::ValueGraph(const RegionCode& code, const Webs& webs,
                       std::span<const Dependence> as_written)
    : passable(code.size()) {
  const auto is_base_of = [&](Index i, Register reg) {
    return code.operations[i].memory.base == reg && has_free_offset(code.operations[i]);
  };
  // The order of two webs in one register is the register assignment's business.
  std::ranges::copy_if(as_written, std::back_inserter(dependences), [&](const Dependence& it) {
    if (it.reg == kNoRegister) return true;
    if (it.hazard == Hazard::kTrue) return !is_base_of(it.to, it.reg);
    return it.hazard == Hazard::kAnti && webs.updates(it.to, it.reg) &&
           !is_base_of(it.from, it.reg);
  });
  std::array<std::vector<Index>, kFileSize> writers;
  for (Index i = 0; i < code.size(); ++i) {
    if (code.operations[i].instruction.joined)
      dependences.push_back({i - 1, i, Hazard::kControl, kNoRegister});
    for (const Register reg : code.operations[i].defs) {
      if (reg < kFileSize) writers.at(reg).push_back(i);
    }
  }
  for (Index i = 0; i < code.size(); ++i) {
    if (!has_free_offset(code.operations[i])) continue;
    for (const int direction : {-1, 1}) {
      pass_increments(*this, code, webs, i, writers.at(code.operations[i].memory.base), direction);
    }
  }
}

}  // namespace supersched::assembly
