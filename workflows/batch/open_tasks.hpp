// How a total time is spent. Every task first gets a short try, which settles nearly all. The rest
// wait here, and get rounds of longer tries, the largest stake first and in proportion to it.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/spool.hpp"
#include "workflows/batch/messages.hpp"

namespace supersched {

class OpenTasks {
 public:
  static constexpr double kFirstTrySeconds = 0.001;

  explicit OpenTasks(const BatchOptions& options) : options_(&options) {}

  /// Keeps a task that deserves another try, and returns nothing; or returns its final answer,
  /// which lasts until the next call.
  std::optional<std::string_view> review(std::string_view request, std::string_view answer);

  /// Plans a round. Returns false if there is no task or no time for one.
  bool start_round(double seconds_left);
  /// Appends the round's next request, if there is one.
  bool append_request(std::string& bytes);

  /// Gives up on all that are left, and visits their latest answers.
  void close(const std::function<void(std::string_view)>& visit);

  [[nodiscard]] std::int64_t size() const { return std::ssize(tasks_); }

 private:
  struct Open {
    Extent request;
    Extent answer;
    double stake;
    double seconds;  // The limit of its latest or next try.
  };

  const BatchOptions* options_;
  Spool spool_;
  std::map<std::int64_t, Open> tasks_;
  std::vector<std::int64_t> round_;  // The next task is the last one.
  std::string earlier_answer_;
};

}  // namespace supersched
