#include "formats/decompressor.hpp"

#include <new>

#include <fmt/format.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "models/input_error.hpp"

namespace supersched {
namespace {

class Gzip final : public Decompressor {
 public:
  Gzip() {
    constexpr int kGzipHeader = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kGzipHeader) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() override { inflateEnd(&stream_); }

  std::size_t step(std::string_view& input, std::span<char> output) override {
    if (at_frame_end) inflateReset(&stream_);  // Files may be joined with cat.
    stream_.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream_.avail_in = static_cast<uInt>(input.size());
    stream_.next_out = reinterpret_cast<Bytef*>(output.data());
    stream_.avail_out = static_cast<uInt>(output.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    at_frame_end = status == Z_STREAM_END;
    if (!at_frame_end && status != Z_OK && status != Z_BUF_ERROR) {
      throw InputError(fmt::format("broken gzip data: {}", zError(status)));
    }
    input.remove_prefix(input.size() - stream_.avail_in);
    return output.size() - stream_.avail_out;
  }

 private:
  z_stream stream_{};
};

class Zstd final : public Decompressor {
 public:
  Zstd() {
    if (stream_ == nullptr) throw std::bad_alloc();
  }
  ~Zstd() override { ZSTD_freeDStream(stream_); }

  std::size_t step(std::string_view& input, std::span<char> output) override {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{output.data(), output.size(), 0};
    const std::size_t status = ZSTD_decompressStream(stream_, &to, &from);
    if (ZSTD_isError(status) != 0) {
      throw InputError(fmt::format("broken zstd data: {}", ZSTD_getErrorName(status)));
    }
    at_frame_end = status == 0;
    input.remove_prefix(from.pos);
    return to.pos;
  }

 private:
  ZSTD_DStream* stream_ = ZSTD_createDStream();
};

}  // namespace

std::unique_ptr<Decompressor> Decompressor::for_stream(std::string_view start) {
  if (start.starts_with("\x1f\x8b")) return std::make_unique<Gzip>();
  // A skippable frame, such as pzstd begins with, has any value in the low four bits.
  const bool skippable = start.size() >= kMagicBytes && (start[0] & 0xf0) == 0x50 &&
                         start.substr(1, 3) == "\x2a\x4d\x18";
  if (skippable || start.starts_with("\x28\xb5\x2f\xfd")) return std::make_unique<Zstd>();
  return nullptr;
}

}  // namespace supersched
