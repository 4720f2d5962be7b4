#include "models/machine.hpp"

#include <cstring>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "models/input_error.hpp"

namespace supersched {
namespace {

bool same_text(std::string_view a, std::string_view b) {
  constexpr std::size_t kWord = sizeof(std::uint32_t);
  if (a.size() != b.size() || a.size() < kWord || a.size() > 2 * kWord) return a == b;
  const auto same_word = [&](std::size_t at) { return std::memcmp(&a[at], &b[at], kWord) == 0; };
  return same_word(0) && same_word(a.size() - kWord);
}

const InstructionClass& class_in_any_case(const Machine& machine, std::string_view wanted) {
  std::vector<const InstructionClass*> matches;
  std::vector<std::string_view> names;
  for (const InstructionClass& known : machine.classes) {
    if (boost::algorithm::iequals(known.name, wanted)) matches.push_back(&known);
    names.emplace_back(known.name);
  }
  if (matches.size() == 1) return *matches.front();
  throw InputError(fmt::format("{} class {:?}; machine {:?} has {}",
                               matches.empty() ? "unknown" : "ambiguous", wanted, machine.name,
                               fmt::join(names, ", ")));
}

}  // namespace

const InstructionClass& Machine::class_named(std::string_view class_name) const {
  for (const InstructionClass& known : classes) {
    // This runs twice for each instruction, and names are too short to repay a call of memcmp.
    if (same_text(known.name, class_name)) return known;
  }
  return class_in_any_case(*this, class_name);
}

}  // namespace supersched
