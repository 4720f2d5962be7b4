// Functions from and to JSON. docs/regions.md defines the format.
#pragma once

#include <string>

#include "compiler/function.hpp"
#include "formats/record.hpp"
#include "models/machine.hpp"

namespace supersched {

/// A valid function, with the machine's latencies in place of its own and its classes spelt as the
/// machine spells them. Or an InputError that names the block.
Function parse_function(const Record& record, const Machine& machine);

/// Spelt exactly so.
bool has_class(const Machine& machine, std::string_view name);

/// The latency that the machine sets for a kind of operation, if it sets one.
std::optional<Cycle> latency_of(OperationKind kind, const Machine& machine);

/// One line, with no newline.
std::string function_to_json(const Function& function);

}  // namespace supersched
