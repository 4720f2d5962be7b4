// A region's code, every order that a rewrite must keep, and the block that these make.
#pragma once

#include "compiler/assembly/code_regions.hpp"

namespace supersched::assembly {

struct RegionCode {
  RegionCode(const Listing& listing, const CodeRegion& region);

  /// Those that the registers as written give, within a trip and over this many. They include the
  /// order of accesses, and what keeps an operation on its side of a branch.
  [[nodiscard]] std::vector<Dependence> dependences(int trips = 1) const;
  [[nodiscard]] Cycle latency(const Dependence& it) const;
  /// The block of one trip.
  [[nodiscard]] Block to_block(std::span<const Dependence> dependences) const;

  [[nodiscard]] Index size() const { return count_of(operations); }

  const Decoder* decoder;
  /// A branch that leaves early also uses all that is live where it goes.
  std::vector<Operation> operations;
  RegisterSet live_out;  ///< They are live after its end. For a loop, that is after its last trip.
  bool is_loop;
  /// The first operation may not be the low half of an address, as an adrp may come before it.
  bool follows_adrp = false;
};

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
