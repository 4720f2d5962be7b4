#pragma once

#include <string>
#include <vector>

#include "formats/json.hpp"
#include "models/block.hpp"

namespace supersched {

/// The block as it is written: it is not validated, and it may have unstated values.
Block block_from_json(Json root, const Record& record);

/// The same with only its name, group and frequency.
Block block_heading_from_json(Json root, const Record& record);

/// Writes such a block on one line, leaving out what is unstated.
std::string stated_block_to_json(const Block& block);

/// A treegion's `nodes` and a block's `values` are JSON in DOT too.
std::vector<TreeNode> tree_nodes_from_json(Json array);
std::string tree_nodes_to_json(const std::vector<TreeNode>& nodes);
std::vector<Value> values_from_json(Json array);
std::string values_to_json(const std::vector<Value>& values);

}  // namespace supersched
