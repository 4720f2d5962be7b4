// Gecode's search engines on the model, as a prover. Nothing here exposes Gecode.
#pragma once

#include "bounds/prover.hpp"

namespace supersched {

/// It takes every problem, whatever its rules and size.
extern const Engine kGecode;

namespace cp {

class SearchLog;

/// The same search, for one question on a problem with no rule but pins. If the answer is that no
/// schedule costs less, the log's entries lead to a contradiction.
std::unique_ptr<Prover> make_logged_search(const BoundedProblem& bounded, SearchLog& log);

}  // namespace cp
}  // namespace supersched
