// From an arrangement to the steps that run it.
//
// A loop whose trips overlap needs no trip count. Its prologue and its kernel keep the loop's own
// test, once for each trip that they start, and each test has an epilogue that finishes the trips
// under way. So nothing runs that the loop as written would not run.
#pragma once

#include "compiler/assembly/plan.hpp"
#include "compiler/rearrange/arrangement.hpp"

namespace supersched::assembly {

Plan lay_out(const RegionModel& model, const Arrangement& arrangement);

}  // namespace supersched::assembly
