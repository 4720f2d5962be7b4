// A region's dependence graph.
#pragma once

#include <vector>

#include "compiler/dependences.hpp"
#include "compiler/regions/region.hpp"

namespace supersched {

/// What `writer` puts in `reg` is still needed when control leaves the region from `node`.
struct Escape {
  Index writer;
  Register reg;
  Index node;
};

/// With n operations, the index n + k stands for the gap above node k.
struct RegionFlow {
  std::vector<Dependence> dependences;
  std::vector<Escape> escapes;
};

RegionFlow find_flow(const Region& region, bool speculate_loads);

/// The region as a treegion with the same indices, and as yet no name. Every edge runs forward.
Block to_treegion(const Region& region, bool speculate_loads);

}  // namespace supersched
