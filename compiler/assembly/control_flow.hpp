// One function of a listing as a control-flow graph, for the analyses that all functions share.
//
// It assumes nothing of the ABI. A call, a barrier, a return and every other way out may read any
// register: a caller may keep values in scratch registers, and a program may reserve one.
#pragma once

#include "compiler/assembly/listing.hpp"
#include "compiler/function.hpp"

namespace supersched::assembly {

/// These blocks come before the function's own, which are in the file's order.
enum OuterBlock : std::uint8_t {
  kEntry,
  kAnywhere,  ///< It reads every register that the function writes.
  kDispatch,  ///< An indirect jump leads here, and from here to each label that a table names.
  kFirstOwn,
};

/// Each call and barrier has a block to itself. A label or a directive that ends a region, if it
/// follows a branch, leaves an empty block.
Function control_flow_of(const Listing& listing, const FunctionRange& range);

}  // namespace supersched::assembly
