// First-fit placement of unit pieces on one resource, in nearly constant time each.
#pragma once

#include <algorithm>

#include "models/types.hpp"

namespace supersched {

/// The first cycle from `cycle` on whose cell is not negative. A negative cell is closed, and holds
/// minus a distance that skips only closed cells.
inline Cycle first_open(int* cells, Cycle cycle) {
  while (cells[cycle] < 0) {
    const Cycle next = cycle - cells[cycle];
    cells[cycle] += std::min(cells[next], 0);  // Path halving, as in union-find.
    cycle = next;
  }
  return cycle;
}

/// Puts `amount` units into the first cycles from `cycle` on that have room, and gives the last
/// one used. An open cell holds the units taken; it closes when they reach the capacity.
inline Cycle fill_cells(int* cells, Cycle cycle, int amount, int capacity) {
  for (;;) {
    cycle = first_open(cells, cycle);
    amount += cells[cycle] - capacity;
    cells[cycle] = amount < 0 ? capacity + amount : -1;
    if (amount <= 0) return cycle;
  }
}

}  // namespace supersched
