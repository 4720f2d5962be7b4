#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string_view>

#include "formats/spool.hpp"

namespace supersched {

/// Passes on numbered items in order. The early ones wait in a spool, so a slow item can hold up
/// any number of others without stalling them or filling the memory.
class InOrder {
 public:
  explicit InOrder(std::function<void(std::string_view)> pass_on) : pass_on_(std::move(pass_on)) {}

  /// Numbers count from 0.
  void add(std::int64_t number, std::string_view item);
  /// Passes on all that wait, though some before them never came.
  void skip_gaps();

 private:
  /// Items whose numbers and bytes both adjoin.
  struct Run {
    std::int64_t end = 0;
    Extent bytes{};
  };

  void release_first_run();

  std::function<void(std::string_view)> pass_on_;
  std::int64_t next_ = 0;
  std::map<std::int64_t, Run> waiting_;  // The key is a run's first number.
  Spool spool_;
  std::string packed_;
};

}  // namespace supersched
