// Plain values as bytes, from a worker to its parent. They are never stored.
//
//   pack(reply.payload, cost, block.group, cycles);
//   unpack(outcome.payload, cost, group, cycles);
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace supersched {

/// Appends trivially copyable values, and strings and vectors of anything that it can append.
template <class T, class... Rest>
void pack(std::string& bytes, const T& value, const Rest&... rest) {
  if constexpr (std::is_trivially_copyable_v<T> && !std::is_same_v<T, std::string_view>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
    pack(bytes, value.size());
    bytes.append(reinterpret_cast<const char*>(value.data()),
                 value.size() * sizeof(typename T::value_type));
  } else {
    pack(bytes, value.size());
    for (const auto& item : value) pack(bytes, item);
  }
  if constexpr (sizeof...(rest) > 0) pack(bytes, rest...);
}

/// Reads what pack() wrote, and returns the bytes that follow. A string_view points into `bytes`.
template <class T, class... Rest>
std::string_view unpack(std::string_view bytes, T& value, Rest&... rest) {
  if constexpr (std::is_trivially_copyable_v<T> && !std::is_same_v<T, std::string_view>) {
    std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof value);
    bytes.remove_prefix(sizeof value);
  } else {
    std::size_t size = 0;
    bytes = unpack(bytes, size);
    if constexpr (std::is_same_v<T, std::string_view>) {
      value = bytes.substr(0, size);
      bytes.remove_prefix(size);
    } else {
      value.resize(size);
      for (auto& item : value) bytes = unpack(bytes, item);
    }
  }
  if constexpr (sizeof...(rest) > 0) return unpack(bytes, rest...);
  return bytes;
}

}  // namespace supersched
