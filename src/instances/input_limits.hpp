// The largest text that is read. models/limits.hpp has the limits on what the text says.
#pragma once

#include <cstddef>

namespace supersched::limits {

inline constexpr std::size_t kRecordBytes = std::size_t{32} << 20;  ///< So also a line's length.
inline constexpr std::size_t kNesting = 64;

}  // namespace supersched::limits
