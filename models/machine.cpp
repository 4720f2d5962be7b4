#include "models/machine.hpp"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "models/input_error.hpp"

namespace supersched {
namespace {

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
    // The first letter spares most calls of memcmp, and this runs twice for each instruction.
    if (!class_name.empty() && known.name[0] == class_name[0] && known.name == class_name)
      return known;
  }
  return class_in_any_case(*this, class_name);
}

}  // namespace supersched
