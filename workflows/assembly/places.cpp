#include "workflows/assembly/places.hpp"

#include <iomanip>
#include <map>
#include <sstream>

#include <fmt/format.h>

namespace supersched::assembly {

std::vector<RegionPlace> places_of(const Listing& listing, std::span<const CodeRegion> regions) {
  std::vector<RegionPlace> places;
  std::map<int, std::string> files;
  RegionPlace now;
  Index k = 0;
  for (const CodeRegion& region : regions) {
    for (; k < region.statements.front(); ++k) {
      const Statement& it = listing.statements[k];
      if (it.kind == StatementKind::kLabel && it.symbol != kAbsent)
        now.label = listing.symbols[it.symbol].name;
      const bool is_file = it.first_word() == ".file";
      if (!is_file && it.first_word() != ".loc") continue;
      std::istringstream words(it.body.substr(it.first_word().size()));
      int file = 0;
      words >> file;
      // A file's name comes last, after its folder if that is given.
      while (is_file && (words >> std::ws).peek() == '"') words >> std::quoted(files[file]);
      if (int line = 0; !is_file && words >> line && line > 0)
        now.source = fmt::format("{}:{}", files[file], line);
    }
    places.push_back(now);
  }
  return places;
}

}  // namespace supersched::assembly
