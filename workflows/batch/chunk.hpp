#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace supersched {

/// Requests that travel to a worker together, since one may take less time than a system call.
struct Chunk {
  std::string bytes{};
  std::vector<std::size_t> ends{};

  /// Ends the request that has been appended to `bytes`.
  void close_request() { ends.push_back(bytes.size()); }

  [[nodiscard]] std::size_t size() const { return ends.size(); }
  [[nodiscard]] std::string_view operator[](std::size_t k) const {
    const std::size_t start = k == 0 ? 0 : ends[k - 1];
    return {bytes.data() + start, ends[k] - start};
  }
  [[nodiscard]] Chunk part(std::size_t first, std::size_t last) const {
    Chunk chunk;
    for (std::size_t k = first; k < last; ++k) {
      chunk.bytes += (*this)[k];
      chunk.close_request();
    }
    return chunk;
  }
};

}  // namespace supersched
