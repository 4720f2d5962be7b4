#include "compiler/assembly/branch_counts.hpp"

#include <fmt/format.h>

#include "formats/json.hpp"
#include "formats/record_reader.hpp"

namespace supersched::assembly {
namespace {

double branch_count_from(Json field) {
  constexpr double kMostRuns = 1e30;
  if (field.number() < 0 || field.number() > kMostRuns) field.refuse("from 0 to 1e30");
  return field.number();
}

/// A barrier may well be one.
bool may_be_conditional(const Listing& listing, std::int64_t number) {
  if (number < 1 || number > count_of(listing.lines)) return false;
  const auto line = static_cast<Index>(number - 1);
  const std::span<const Operation> operations = listing.operations(line);
  return operations.empty() ? listing.lines[line].barrier != Barrier::kNone
                            : operations.back().flow == Flow::kConditional;
}

}  // namespace

BranchCounts read_branch_counts(const std::string& path, const Listing& listing) {
  BranchCounts counts;
  for_each_record({&path, 1}, [&](const Record& record) {
    const JsonDocument document(record);
    const JsonObject fields(document.root(), {"line", "taken", "not_taken"});
    const Index number = fields.at("line").integer();
    if (!may_be_conditional(listing, number)) {
      throw InputError(fmt::format("line {} of the assembly is no conditional branch", number));
    }
    BranchCount& count = counts[number - 1];
    count.taken += branch_count_from(fields.at("taken"));
    count.not_taken += branch_count_from(fields.at("not_taken"));
  });
  return counts;
}

}  // namespace supersched::assembly
