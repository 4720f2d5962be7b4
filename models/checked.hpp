// Checks of the solver's own soundness. A checked build, which defines SUPERSCHED_CHECKED, asserts
// invariants and holds every deduction against Problem::known_schedule.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace supersched {

#ifdef SUPERSCHED_CHECKED
inline constexpr bool kChecked = true;
#else
inline constexpr bool kChecked = false;
#endif

/// A fault of ours, and not of the input.
class InternalError : public std::logic_error {
 public:
  explicit InternalError(const std::string& what) : logic_error("internal error: " + what) {}
};

[[noreturn]] inline void report_cut_off(std::string_view technique) {
  throw InternalError(std::string(technique) + " cuts off a known schedule");
}

#define SUPERSCHED_ASSERT(...)              \
  (!::supersched::kChecked || (__VA_ARGS__) \
       ? void()                             \
       : throw ::supersched::InternalError(__FILE__ ": not true: " #__VA_ARGS__))

}  // namespace supersched
