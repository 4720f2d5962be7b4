// Blocks whose reports can be worked out by hand.
#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace supersched::testing {

/// Two exits compete on realistic-1: they issue in cycles 2 and 8, or in 3 and 6. Source order
/// gives the first schedule, which is optimal when `first_weight` is over two thirds of 100.
inline std::string rival_exits(const std::string& name, const std::string& group, int first_weight,
                               int frequency) {
  nlohmann::json block = nlohmann::json::parse(R"({"edges": [[0, 1, 1], [2, 3, 5]], "instructions":
      [{"class": "integer"}, {"class": "branch"}, {"class": "integer"}, {"class": "branch"}]})");
  block.update({{"name", name}, {"group", group}, {"frequency", frequency}});
  block["instructions"][0]["op"] = name;
  block["instructions"][1]["exit"] = first_weight;
  block["instructions"][3]["exit"] = 100 - first_weight;
  return block.dump() + '\n';
}

/// Source order costs 6.5 against 5.25 on "a", 5 against 4.5 on "b", and the optimal 3.5 on "c".
inline std::string three_rivals() {
  return rival_exits("a", "g", 25, 100) + rival_exits("b", "h", 50, 1000) +
         rival_exits("c", "h", 75, 10);
}

/// Each is a group of its own. Source order loses 100 * (2 - 0.03 w) / (6 - 0.03 w) percent, where
/// w is 10 to 50.
inline std::string five_programs() {
  std::string blocks;
  for (int weight = 10; weight <= 50; weight += 10) {
    blocks += rival_exits(std::to_string(weight), std::to_string(weight), weight, 1);
  }
  return blocks;
}

inline const std::string kAwkwardName =
    R"(=</svg></title><script>alert("x")</script><img src='x'>&amp;\N\)";

}  // namespace supersched::testing
