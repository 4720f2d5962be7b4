// Which registers a region may take, and how far it may grow.
#pragma once

#include <vector>

#include "compiler/assembly/region_block.hpp"

namespace supersched::assembly {

struct Freedom {
  RegisterMask spare = 0;  ///< Values may move into these, where they are dead.
  Index growth = 0;        ///< A loop may gain so many instructions.
  int trips = 0;           ///< Overlapping them must pay for so many.
};

/// The room that a file has for longer loops. Short branches and the small entries of jump tables
/// reach only so far, and an assembler may not notice when a signed entry overflows.
class Room {
 public:
  Room(const Listing& listing, Index instructions);

  /// How many instructions may be added at this statement.
  [[nodiscard]] Index at(Index statement) const;
  void take(Index statement, Index instructions);

 private:
  struct Reach {
    Index first;
    Index last;
    Index left;
  };

  std::vector<Reach> reaches_;
};

Freedom freedom_of(const Listing& listing, const CodeRegion& region, const RegionCode& code,
                   const Room& room);

}  // namespace supersched::assembly
