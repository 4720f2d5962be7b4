// Proofs from and to JSON. docs/proofs.md defines the format.
#pragma once

#include <string>
#include <string_view>

#include "models/machine.hpp"
#include "proofs/proof.hpp"

namespace supersched {

/// The machine gives the names of the units.
std::string proof_to_json(const Proof& proof, const Machine& machine);

/// Only its form is checked. Throws InputError.
Proof parse_proof(std::string_view json, const Machine& machine);

}  // namespace supersched
