#pragma once

#include <memory>
#include <new>
#include <span>
#include <string_view>

#include <fmt/format.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "models/input_error.hpp"

namespace supersched {

/// This puts zlib and libzstd behind one interface.
class Decompressor {
 public:
  static constexpr std::size_t kMagicBytes = 4;

  Decompressor() = default;
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  virtual ~Decompressor() = default;

  /// Uses up some of `input`, and tells how much of `output` it filled. Throws InputError.
  virtual std::size_t step(std::string_view& input, std::span<char> output) = 0;
  /// Whether the stream may end here.
  [[nodiscard]] bool complete() const { return at_frame_end_; }

 protected:
  bool at_frame_end_ = false;
};

class GzipStream final : public Decompressor {
 public:
  GzipStream() {
    constexpr int kGzipHeader = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kGzipHeader) != Z_OK) throw std::bad_alloc();
  }
  ~GzipStream() override { inflateEnd(&stream_); }

  std::size_t step(std::string_view& input, std::span<char> output) override {
    if (at_frame_end_) inflateReset(&stream_);  // Files may be joined with cat.
    stream_.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream_.avail_in = static_cast<uInt>(input.size());
    stream_.next_out = reinterpret_cast<Bytef*>(output.data());
    stream_.avail_out = static_cast<uInt>(output.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    at_frame_end_ = status == Z_STREAM_END;
    if (!at_frame_end_ && status != Z_OK && status != Z_BUF_ERROR) {
      throw InputError(fmt::format("broken gzip data: {}", zError(status)));
    }
    input.remove_prefix(input.size() - stream_.avail_in);
    return output.size() - stream_.avail_out;
  }

 private:
  z_stream stream_{};
};

class ZstdStream final : public Decompressor {
 public:
  ZstdStream() {
    if (stream_ == nullptr) throw std::bad_alloc();
  }
  ~ZstdStream() override { ZSTD_freeDStream(stream_); }

  std::size_t step(std::string_view& input, std::span<char> output) override {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{output.data(), output.size(), 0};
    const std::size_t status = ZSTD_decompressStream(stream_, &to, &from);
    if (ZSTD_isError(status) != 0) {
      throw InputError(fmt::format("broken zstd data: {}", ZSTD_getErrorName(status)));
    }
    at_frame_end_ = status == 0;
    input.remove_prefix(from.pos);
    return to.pos;
  }

 private:
  ZSTD_DStream* stream_ = ZSTD_createDStream();
};

/// Chooses by a stream's first kMagicBytes. It gives null if the stream is not compressed.
inline std::unique_ptr<Decompressor> decompressor_for(std::string_view start) {
  if (start.starts_with("\x1f\x8b")) return std::make_unique<GzipStream>();
  // A skippable frame, such as pzstd begins with, has any value in the low four bits.
  const bool skippable = start.size() >= Decompressor::kMagicBytes && (start[0] & 0xf0) == 0x50 &&
                         start.substr(1, 3) == "\x2a\x4d\x18";
  if (skippable || start.starts_with("\x28\xb5\x2f\xfd")) return std::make_unique<ZstdStream>();
  return nullptr;
}

}  // namespace supersched
