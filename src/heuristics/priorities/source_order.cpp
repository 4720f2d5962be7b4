// The order in which the code generator wrote the instructions (Russell's "order" feature).
#include "supersched/heuristics/priorities/priorities.hpp"

namespace supersched {

Chooser source_order_chooser(const Problem& /*problem*/) {
  return choose_greatest([](const ListState&, Index node) { return -node; });
}

}  // namespace supersched
