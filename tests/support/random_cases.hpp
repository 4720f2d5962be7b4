// Seeded blocks and machines, rich in the corners that real code seldom has.
#pragma once

#include <random>
#include <string>

#include "models/block.hpp"
#include "models/machine.hpp"

namespace supersched::testing {

struct Case {
  Block block;
  Machine machine;
};

struct CaseShape {
  Index fewest = 1;
  Index most = 8;
  double pin_chance = 0;  ///< That the block has pins, which may leave it with no schedule.
};

/// Zero latencies and weights, occupancy above latency, serializing instructions that are not
/// pipelined, basic blocks, and edges that run against source order all occur.
Case random_case(unsigned seed, const CaseShape& shape = {});

/// Copies of one small random graph, loosely joined: the symmetry of an unrolled loop, a little
/// broken. It is where dominance rules act.
Case random_unrolled_case(unsigned seed, const CaseShape& shape = {});

/// A chain of short and serializing instructions on two units, among long ones of one length and a
/// few more short ones: the shape of multiplies and carries.
Case random_carry_case(unsigned seed, const CaseShape& shape = {});

/// For a failing test's message.
std::string describe(const Case& c);

}  // namespace supersched::testing
