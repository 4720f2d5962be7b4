#include "formats/branch_samples.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/json.hpp"
#include "formats/record_reader.hpp"

namespace supersched {
namespace {

BranchSamples parse_branch(Json array) {
  if (!array.is_array() || array.items().size() == 0) {
    throw InputError("a branch must be an array of percentages, such as [60, 38, 60]");
  }
  BranchSamples samples;
  for (const Json item : array.items()) {
    if (!item.is_number() || item.number() < 0 || item.number() > 100) {
      throw InputError(fmt::format("sample {} must be a percentage from 0 to 100", samples.size()));
    }
    samples.push_back(item.number());
  }
  return samples;
}

/// A record is one branch, or an array of them.
void add_branches(const Record& record, std::vector<BranchSamples>& branches) {
  const JsonDocument document(record);
  const Json root = document.root();
  if (root.is_array() && root.items().size() > 0 && (*root.items().begin()).is_array()) {
    for (const Json branch : root.items()) branches.push_back(parse_branch(branch));
  } else {
    branches.push_back(parse_branch(root));
  }
}

/// Samples such as 0.6 would all round to 0% or 1%, and give a study that looks right but is not.
bool look_like_fractions(const std::vector<BranchSamples>& branches) {
  bool between = false;
  for (const BranchSamples& samples : branches) {
    if (std::ranges::max(samples) > 1) return false;
    between = between || std::ranges::any_of(samples, [](double s) { return s > 0 && s < 1; });
  }
  return between;
}

}  // namespace

std::vector<BranchSamples> read_branch_samples(const std::string& path) {
  std::vector<BranchSamples> branches;
  for_each_record(
      {&path, 1}, [&](const Record& record) { add_branches(record, branches); }, TopArray::kRecord);
  if (branches.empty()) throw InputError(path + ": it has no branches");
  if (look_like_fractions(branches)) {
    throw InputError(path +
                     ": no sample is above 1; give percentages from 0 to 100, not fractions");
  }
  return branches;
}

std::vector<BranchSamples> builtin_branch_samples() {
  // NOLINTNEXTLINE(*-avoid-c-arrays): a string_view would count its length while compiling.
  static constexpr char kText[] =
#include "branch_samples.inc"
      ;
  std::vector<BranchSamples> branches;
  for (std::string_view text = kText; !text.empty();) {
    const std::size_t end = std::min(text.find('\n'), text.size() - 1) + 1;
    add_branches({.text = text.substr(0, end)}, branches);
    text.remove_prefix(end);
  }
  return branches;
}

}  // namespace supersched
