#pragma once

#include <memory>
#include <span>
#include <string_view>

namespace supersched {

/// zlib or libzstd, behind one interface.
class Decompressor {
 public:
  static constexpr std::size_t kMagicBytes = 4;

  /// Chooses by a stream's first kMagicBytes. It gives null if the stream is not compressed.
  static std::unique_ptr<Decompressor> for_stream(std::string_view start);

  Decompressor() = default;
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  virtual ~Decompressor() = default;

  /// Uses up some of `input`, and tells how much of `output` it filled. Throws InputError.
  virtual std::size_t step(std::string_view& input, std::span<char> output) = 0;
  /// Whether the stream may end here.
  [[nodiscard]] bool complete() const { return at_frame_end; }

 protected:
  bool at_frame_end = false;
};

}  // namespace supersched
