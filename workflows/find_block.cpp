#include "workflows/find_block.hpp"

#include <fmt/format.h>

#include "formats/block_file.hpp"
#include "formats/record_reader.hpp"
#include "models/input_error.hpp"

namespace supersched {

Block find_block(std::span<const std::string> paths, const std::optional<std::string>& name,
                 std::optional<std::uint64_t> index, const Machine& machine) {
  std::optional<Block> found;
  std::uint64_t found_at = 0;
  std::uint64_t at = 0;
  RecordReader reader(paths);
  for (; const std::optional<Record> record = reader.next(); ++at) {
    if ((index && at != *index) || (name && record_name(*record) != *name)) continue;
    if (found) {
      throw InputError(name ? fmt::format("blocks {} and {} are both called \"{}\": give --index",
                                          found_at, at, *name)
                            : "there are several blocks: give --name or --index");
    }
    try {
      found = parse_block(*record, machine);
    } catch (const InputError& error) {
      throw InputError(describe_fault(*record, error.what()));
    }
    found_at = at;
  }
  if (found) return std::move(*found);
  throw InputError(fmt::format("of the {} blocks read, none is the one{}{}", at,
                               name ? fmt::format(" called \"{}\"", *name) : "",
                               index ? fmt::format(" at index {}", *index) : ""));
}

}  // namespace supersched
