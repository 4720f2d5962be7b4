// A region's values, apart from the registers that they were written in.
//
// A web is one value, or several that must share a register since an instruction updates it in
// place. Webs that must lie side by side, as a tuple's do, form a bundle and are renamed together.
// A register that is never given a fresh value and outlives the region has no web.
#pragma once

#include <vector>

#include "compiler/assembly/region_block.hpp"

namespace supersched::assembly {

struct Touch {
  Index operation;
  int trip;  ///< It is 1 in the trip after the one that starts the web.
  bool writes;
};

struct Web {
  Register home;
  Index bundle = 0;
  /// They are in the written order, so the first starts the web, unless that enters straight code.
  std::vector<Touch> touches{};
  bool enters = false;  ///< Its value is there when the region starts.
  bool leaves = false;  ///< Its value is needed after the region.
};

struct Bundle {
  std::vector<Index> webs{};
  std::uint32_t shifts = ~0U;  ///< It has a bit for each shift in the file that all operands allow.
};

struct Webs {
  struct Use {
    Index web = kAbsent;
    int trip = 0;
  };

  /// No web moves to a register outside `spare`.
  Webs(const RegionCode& code, RegisterMask spare);

  /// Whether the operation's new value of the register goes on the web of the old one.
  [[nodiscard]] bool updates(Index operation, Register reg) const {
    return (updated[operation] & mask_of(reg)) != 0;
  }

  std::vector<Web> all;
  std::vector<Bundle> bundles;
  std::vector<std::vector<Index>> touched;                 ///< These are each operation's webs.
  std::vector<std::array<Use, kMostOperands>> of_operand;  ///< Each has its first register's web.
  std::vector<RegisterMask> updated;
  RegisterMask available;  ///< These are the spare registers that hold no value all through.
};

/// Whether the access can pass an increment of its base by taking another offset.
bool has_free_offset(const Operation& operation);

}  // namespace supersched::assembly
