// The special search for in-order pipelines: one instruction of the order at a time
// (order_search.hpp), and a beam over the same prefixes (beam.hpp).
#pragma once

#include "bounds/prover.hpp"

namespace supersched {

extern const Engine kOrderSearch;

/// It never proves a bound. Each question gets one beam, as wide as its slice pays for.
extern const Engine kBeamSearch;

}  // namespace supersched
