#include "formats/record.hpp"

#include <fmt/format.h>

#include "formats/input_file.hpp"

namespace supersched {

std::string Record::place() const {
  return fmt::format("{}:{}", file == kStandardInput ? "standard input" : file, line);
}

std::string_view Record::default_group() const {
  if (file == kStandardInput) return "stdin";
  std::string_view name = without_compression(file.substr(file.rfind('/') + 1));
  if (const std::size_t dot = name.rfind('.'); dot > 0) name = name.substr(0, dot);
  return name;
}

std::string Record::default_name() const { return fmt::format("{}#{}", default_group(), position); }

}  // namespace supersched
