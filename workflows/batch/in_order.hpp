#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string_view>

#include "formats/spool.hpp"
#include "workflows/batch/payload.hpp"

namespace supersched {

/// Passes on numbered items in order. The early ones wait in a spool, so a slow item can hold up
/// any number of others without stalling them or filling the memory.
class InOrder {
 public:
  explicit InOrder(std::function<void(std::string_view)> pass_on) : pass_on_(std::move(pass_on)) {}

  /// Numbers count from 0.
  void add(std::int64_t number, std::string_view item) {
    if (number == next_) {
      pass_on_(item);
      ++next_;
      while (!waiting_.empty() && waiting_.begin()->first == next_) release_first_run();
      return;
    }
    packed_.clear();
    pack(packed_, item);
    const Extent bytes = spool_.append(packed_);
    constexpr std::size_t kLongestRun = std::size_t{256} << 10;
    const auto after = waiting_.upper_bound(number);
    Run* const before = after == waiting_.begin() ? nullptr : &std::prev(after)->second;
    if (before != nullptr && before->end == number && before->bytes.end() == bytes.offset &&
        before->bytes.size < kLongestRun) {
      ++before->end;
      before->bytes.size += bytes.size;
    } else {
      waiting_.emplace_hint(after, number, Run{number + 1, bytes});
    }
  }

  /// Passes on all that wait, though some before them never came.
  void skip_gaps() {
    while (!waiting_.empty()) release_first_run();
  }

 private:
  /// Items whose numbers and bytes both adjoin.
  struct Run {
    std::int64_t end = 0;
    Extent bytes{};
  };

  void release_first_run() {
    const Run run = waiting_.extract(waiting_.begin()).mapped();
    const std::string bytes = spool_.read(run.bytes);
    if (waiting_.empty()) spool_.clear();
    next_ = run.end;
    for (std::string_view rest = bytes; !rest.empty();) {
      std::string_view item;
      rest = unpack(rest, item);
      pass_on_(item);
    }
  }

  std::function<void(std::string_view)> pass_on_;
  std::int64_t next_ = 0;
  std::map<std::int64_t, Run> waiting_;  // The key is a run's first number.
  Spool spool_;
  std::string packed_;
};

}  // namespace supersched
