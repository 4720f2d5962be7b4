#include "workflows/certify_block.hpp"

#include <fmt/format.h>

#include "certifier/find_proof.hpp"
#include "formats/input_limits.hpp"
#include "formats/proof_json.hpp"
#include "models/checked.hpp"
#include "models/input_error.hpp"
#include "proofs/claims.hpp"
#include "proofs/proof_checker.hpp"
#include "solver/solve_block.hpp"

namespace supersched {
namespace {

/// The rest of its line must fit in a record too.
constexpr std::size_t kMostProofBytes = limits::kRecordBytes - (std::size_t{2} << 20);

std::string_view uncovered(const Block& block, const Machine& machine, const Problem& problem) {
  if (problem.has(Rule::kRegisters)) return "register limits";
  if (problem.has(Rule::kGreatestDelays)) return "greatest delays";
  return uncovered_by_rules(block, machine);
}

/// Gives the result the proof and what it shows, or else the reason why it cannot have it.
void attach(const Block& block, const Machine& machine, const Proof& proof, Cost cost,
            Result& result) {
  std::string json = proof_to_json(proof, machine);
  if (json.size() > kMostProofBytes) {
    result.no_proof = fmt::format("it is over the limit of {} MiB", kMostProofBytes >> 20);
    return;
  }
  std::string fault = proof_fault(block, machine, proof);
  if (fault.ends_with(kTooLongToCheck)) {
    result.no_proof = kTooLongToCheck;
    return;
  }
  if (!result.proved() && proof.bound) {
    result.lower_bound = bound_in_cycles(block, *proof.bound);
    if (*proof.bound >= cost) {  // The solver was stopped before it came to this bound.
      result.status = Status::kOptimal;
      result.proved_by = "bound";
    }
  }
  if (fault.empty()) fault = claim_fault(block, machine, proof, result);
  if (!fault.empty()) throw InternalError("a proof failed the checker: " + fault);
  result.proof = std::move(json);
}

/// A later try may have less time, and must not lose a better bound's proof.
void keep_better_proof(const Block& block, const Machine& machine, const Result& earlier,
                       Result& result) {
  if (result.proved() || earlier.proof.empty() || earlier.proved()) return;
  if (!result.proof.empty() && earlier.lower_bound <= result.lower_bound) return;
  if (!check_proof(block, machine, earlier).empty()) return;
  result.lower_bound = earlier.lower_bound;
  result.proof = earlier.proof;
  result.no_proof.clear();
}

}  // namespace

Result certify_block(const Block& block, const Machine& machine, const SolveOptions& options,
                     const Result* earlier) {
  const Stopwatch stopwatch;
  const Problem problem = make_problem(block, machine);
  if (const std::string_view what = uncovered(block, machine, problem); !what.empty()) {
    Result result = solve_block(block, machine, options, earlier);
    result.no_proof = fmt::format("proofs do not cover {}", what);
    return result;
  }
  SolveOptions share = options;
  share.limits.seconds /= 2;
  if (share.limits.work != kNoWorkLimit) share.limits.work /= 2;
  Result result = solve_block(block, machine, share, earlier);

  share.limits.seconds = options.limits.seconds;
  Solution known = solution_of(problem, result);
  if (result.proved()) known.lower_bound = known.cost;
  if (const std::optional<Proof> proof = find_proof(problem, known, share, stopwatch)) {
    attach(block, machine, *proof, known.cost, result);
  } else {
    result.no_proof = kLimitsRanOut;
  }
  if (earlier != nullptr) keep_better_proof(block, machine, *earlier, result);
  result.seconds = stopwatch.seconds();
  return result;
}

std::string check_proof(const Block& block, const Machine& machine, const Result& result) {
  try {
    const Proof proof = parse_proof(result.proof, machine);
    const std::string fault = claim_fault(block, machine, proof, result);
    return fault.empty() ? proof_fault(block, machine, proof) : fault;
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace supersched
