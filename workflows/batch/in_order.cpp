#include "workflows/batch/in_order.hpp"

#include "workflows/batch/payload.hpp"

namespace supersched {

void InOrder::add(std::int64_t number, std::string_view item) {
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

void InOrder::skip_gaps() {
  while (!waiting_.empty()) release_first_run();
}

void InOrder::release_first_run() {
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

}  // namespace supersched
