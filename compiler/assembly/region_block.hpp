// A region's block: its instructions' timing, and every order that a rewrite must keep.
#pragma once

#include <span>

#include "compiler/assembly/live_registers.hpp"
#include "compiler/assembly/regions.hpp"
#include "compiler/regions/dependences.hpp"

namespace supersched::assembly {

class RegionMaker {
 public:
  RegionMaker(const Listing& listing, const Function& function, bool no_volatile);

  /// From instruction lines between which nothing ends a region.
  [[nodiscard]] Region make(std::span<const Index> lines) const;

 private:
  using Operations = std::vector<const Operation*>;

  [[nodiscard]] bool is_fixed(Index line, const Operation& operation) const;
  [[nodiscard]] bool is_accumulate_erratum(Index line) const;
  [[nodiscard]] Index next_instruction(Index line) const;
  [[nodiscard]] Effects effects_of(Index line, const Operation& operation) const;
  [[nodiscard]] Cycle latency_of(const Dependence& dependence, const Operations& operations) const;
  [[nodiscard]] std::vector<Dependence> dependences_of(Region& region,
                                                       const Operations& operations) const;

  const Listing* listing_;
  const Function* function_;
  bool no_volatile_;
  LiveRegisters live_;
  std::vector<Register> frame_registers_;  // Those by which an unwinder finds the frame.
};

}  // namespace supersched::assembly
