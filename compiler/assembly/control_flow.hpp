// One function of a listing as a control-flow graph, for the analyses that all functions share.
//
// Without a promise it assumes nothing of the ABI. A call, a barrier, a return and every other way
// out may read any register: a caller may keep values in scratch registers, and a program may
// reserve one. With one, calls and returns read less, but a call is still not taken to write any.
#pragma once

#include "compiler/assembly/listing.hpp"
#include "compiler/function.hpp"

namespace supersched::assembly {

/// These blocks come before the function's own, which are in the file's order.
enum OuterBlock : std::uint8_t {
  kEntry,
  kAnywhere,  ///< It reads every register.
  kCallee,    ///< It reads what a function that keeps the standard convention may.
  kCaller,    ///< It reads what the caller of such a function may.
  kDispatch,  ///< An indirect jump leads here, and from here to each label that a table names.
  kFirstOwn,
};

/// Each call and barrier has a block to itself. A label or a directive that ends a region, if it
/// follows a branch, leaves an empty block.
Function control_flow_of(const Listing& listing, const FunctionRange& range);

}  // namespace supersched::assembly
