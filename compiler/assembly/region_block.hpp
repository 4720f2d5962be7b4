// A region's block: its instructions' timing, and every order that a rewrite must keep.
#pragma once

#include "compiler/assembly/code_regions.hpp"

namespace supersched::assembly {

/// Fills in the region's statements, side exits and block.
void lower_to_block(const Listing& listing, CodeRegion& region);

/// The names of constants and registers that are given or taken away inside the region. What
/// mentions one means something else in another place, and is written with its values filled in.
class Redefinitions {
 public:
  Redefinitions(const Listing& listing, Index first, Index last);

  [[nodiscard]] bool affect(const Statement& statement) const;

 private:
  std::vector<std::string_view> names_;
};

}  // namespace supersched::assembly
