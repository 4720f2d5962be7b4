// The accesses of real code that must keep their order. Two are told apart if their addresses
// differ by a constant that is enough, if only one can reach a private slot, or if they come from
// arguments that are promised not to overlap.
#pragma once

#include <span>
#include <vector>

#include "compiler/dependences.hpp"

namespace supersched {

/// The code runs `trips` times, and the dependences are those that start in the first. None is
/// implied by others.
std::vector<Dependence> memory_order(std::span<const Operation> code, int trips);

}  // namespace supersched
