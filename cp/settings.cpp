#include "cp/settings.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "models/input_error.hpp"

namespace supersched {

std::span<const std::string_view> technique_names() {
  // In the order of Technique.
  static constexpr std::array<std::string_view, static_cast<std::size_t>(Technique::kCount)> kNames{
      "lengthening", "langevin-cerny", "dominance",   "superiority", "nogoods",
      "sharpening",  "end-waste",      "mirror",      "windows",     "exit-floors",
      "repair",      "shaking",        "cycle-search"};
  return kNames;
}

Settings::Settings(const SolveOptions& options)
    : memory_bytes(options.memory_bytes), seed(options.seed) {
  for (const std::string& name : options.without) {
    const std::span<const std::string_view> names = technique_names();
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
      throw InputError(
          fmt::format("unknown technique {:?}; there are {}", name, fmt::join(names, ", ")));
    }
    without.set(found - names.begin());
  }
}

}  // namespace supersched
