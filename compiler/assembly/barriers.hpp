// The instructions that are not understood well enough to move. The names listed in barriers.cpp
// fill the gaps in LLVM's tables, which lack some side effects and some implicit registers.
#pragma once

#include <span>

#include "compiler/assembly/lines.hpp"

namespace supersched::assembly {

/// `operations` are what the line expands to, and `previous` is the instruction before it.
Barrier barrier_of(const Line& line, std::span<const Operation> operations,
                   std::string_view previous, Architecture architecture);

/// Whether it counts on where some other instruction is, which no region boundary would keep.
bool counts_on_distance(const Line& line, std::span<const Operation> operations);

/// The mnemonic in lower case.
std::string lower_mnemonic(const Line& line);

}  // namespace supersched::assembly
