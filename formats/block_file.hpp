// Blocks from and to text. docs/formats.md defines the formats.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/record.hpp"
#include "models/block.hpp"
#include "models/machine.hpp"

namespace supersched {

/// Gives the block as it is written: it is not validated, and it may have unstated values.
Block parse_stated_block(const Record& record);

/// Whether any of the machine's classes has a latency or an occupancy of its own.
bool has_class_defaults(const Machine& machine);

/// Fills in the block's unstated values, and validates it. Throws InputError.
Block completed(Block block, const Machine& machine);

/// Gives a valid block with nothing unstated, or an InputError.
Block parse_block(const Record& record, const Machine& machine = {});

/// Gives what the record calls itself, even if it is no valid block; failing that, its default
/// name.
std::string record_name(const Record& record);

/// Words a fault as `file:line: block "name": cause`.
std::string describe_fault(const Record& record, std::string_view cause,
                           std::string_view noun = "block");

/// It is like parse_block(), but the message of its InputError is that of describe_fault().
Block parse_block_or_describe(const Record& record, const Machine& machine);

/// Reads all the blocks at once. The first bad one throws InputError.
std::vector<Block> read_blocks(std::span<const std::string> paths, const Machine& machine = {});

/// Gives a valid block's record as a line of JSON or as DOT, with no final newline.
std::string convert_block(const Record& record, Format format);

/// Writes one line, with no newline. Fields are left out where parse_block() would give them the
/// same value on that machine.
std::string block_to_json(const Block& block, const Machine& machine = {});

}  // namespace supersched
