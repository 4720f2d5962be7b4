#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>

#include "formats/spool.hpp"
#include "models/block.hpp"
#include "models/machine.hpp"
#include "models/result.hpp"
#include "workflows/batch/stamp.hpp"

namespace supersched {

/// The results that `solve --output` saved. A bound cannot be checked, so one is believed only if
/// its line's checksums show that it was proved for the same text on the same machine.
class SavedSolves {
 public:
  struct Found {
    Result result;
    std::optional<Effort> tried;  ///< The limits that it had, if it is not proved.
  };

  SavedSolves() = default;
  /// Lines with no checksums are passed over. Throws InputError.
  explicit SavedSolves(const std::string& path);

  /// `text` is what the block was read from, and `settings` are the checksums that a line for this
  /// machine may have.
  [[nodiscard]] std::optional<Found> find(std::string_view text, const Block& block,
                                          const Machine& machine,
                                          std::span<const std::uint32_t> settings) const;

 private:
  /// The settings, the input and the name. Checksums alone would collide among many blocks.
  using Key = std::tuple<std::uint32_t, std::uint32_t, std::size_t>;

  Spool texts_;
  std::map<Key, Extent> lines_;
};

}  // namespace supersched
