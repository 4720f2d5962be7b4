// Gecode's search engines on the model, as a prover. Nothing here exposes Gecode.
#pragma once

#include "bounds/prover.hpp"

namespace supersched {

/// It takes every problem, whatever its rules and size.
extern const Engine kGecode;

}  // namespace supersched
