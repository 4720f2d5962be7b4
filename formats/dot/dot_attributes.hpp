// The attributes that mean something to us. All others are for Graphviz, and are passed over.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace supersched {

enum class DotType : std::uint8_t { kText, kNumber, kBoolean, kJson };

struct DotAttribute {
  std::string_view name;
  DotType type;
  bool is_field = true;  ///< JSON has a field of the same name in the same place.
};

inline constexpr auto kDotGraphAttributes = std::to_array<DotAttribute>({
    {"name", DotType::kText},
    {"group", DotType::kText},
    {"frequency", DotType::kNumber},
    {"nodes", DotType::kJson},
    {"from", DotType::kNumber, false},
    {"order", DotType::kJson, false},
});

inline constexpr auto kDotNodeAttributes = std::to_array<DotAttribute>({
    {"op", DotType::kText},
    {"class", DotType::kText},
    {"latency", DotType::kNumber},
    {"occupancy", DotType::kNumber},
    {"serializing", DotType::kBoolean},
    {"exit", DotType::kNumber},
    {"node", DotType::kNumber},
    {"marker", DotType::kBoolean},
    {"type", DotType::kText},
    {"first_write", DotType::kNumber},
    {"joined", DotType::kBoolean},
    {"cycle", DotType::kNumber, false},
    {"label", DotType::kText, false},
});

inline constexpr auto kDotEdgeAttributes =
    std::to_array<DotAttribute>({{"latency", DotType::kNumber}});

}  // namespace supersched
