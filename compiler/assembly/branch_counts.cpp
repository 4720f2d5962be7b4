#include "compiler/assembly/branch_counts.hpp"

#include <set>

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
bool may_be_conditional(const Statement& it) {
  return it.operations.empty() ? it.has_code() : it.operations.back().flow == Flow::kConditional;
}

}  // namespace

BranchCounts read_branch_counts(const std::string& path, const Listing& listing) {
  std::set<Index> branches;
  for (const Statement& it : listing.statements) {
    if (may_be_conditional(it)) branches.insert(it.line);
  }
  BranchCounts counts;
  for_each_record({&path, 1}, [&](const Record& record) {
    const JsonDocument document(record);
    const JsonObject fields(document.root(), {"line", "taken", "not_taken"});
    const Index number = fields.at("line").integer();
    if (!branches.contains(number)) {
      throw InputError(fmt::format("line {} of the assembly is no conditional branch", number));
    }
    BranchCount& count = counts[number];
    count.taken += branch_count_from(fields.at("taken"));
    count.not_taken += branch_count_from(fields.at("not_taken"));
  });
  if (counts.empty()) throw InputError(path + ": it has no branch counts");
  return counts;
}

}  // namespace supersched::assembly
