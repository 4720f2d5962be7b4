// How a total time is spent. Every task first gets a short try, which settles nearly all. The rest
// wait here, and get rounds of longer tries, the largest stake first and in proportion to it.
#pragma once

#include <algorithm>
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

  explicit OpenTasks(const BatchOptions& options) : options_(options) {}

  /// Keeps a task that deserves another try, and returns nothing; or returns its final answer,
  /// which lasts until the next call.
  std::optional<std::string_view> review(std::string_view request, std::string_view answer) {
    const Answer news = Answer::from(answer);
    const Request asked = Request::from(request);
    const auto known = tasks_.extract(asked.index);
    if (known && !news.error.empty()) return earlier_answer_ = spool_.read(known.mapped().answer);
    const double most_seconds = std::min(options_.limits.seconds, options_.total_seconds);
    if (news.settled || asked.recall || asked.limits.seconds >= most_seconds) return answer;
    tasks_[asked.index] = {known ? known.mapped().request : spool_.append(request),
                           spool_.append(answer), news.stake, asked.limits.seconds};
    return {};
  }

  /// Plans a round. Returns false if there is no task or no time for one.
  bool start_round(double seconds_left) {
    // A try starts its search afresh, so each must be much longer than the last to be worth it. And
    // most end early, so a round hands out only a part of what is left.
    constexpr double kLeastGrowth = 4;
    constexpr double kPartHandedOut = 0.5;
    if (tasks_.empty() || seconds_left <= 0) return false;
    double stakes = 0;
    for (const auto& [index, task] : tasks_) stakes += task.stake;
    const double budget = kPartHandedOut * seconds_left * options_.jobs;
    round_.clear();
    for (auto& [index, task] : tasks_) {
      const double share = stakes > 0 ? budget * (task.stake / stakes) : 0;
      task.seconds =
          std::min(std::max(kLeastGrowth * task.seconds, share), options_.limits.seconds);
      round_.push_back(index);
    }
    std::ranges::sort(
        round_, {}, [&](std::int64_t index) { return std::pair(tasks_.at(index).stake, -index); });
    return true;
  }

  /// Adds the round's next request, if there is one.
  bool add_next(Chunk& chunk) {
    if (round_.empty()) return false;
    const Open& task = tasks_.at(round_.back());
    round_.pop_back();
    const std::string first_request = spool_.read(task.request);
    const std::string latest_answer = spool_.read(task.answer);
    const Answer latest = Answer::from(latest_answer);
    Request request = Request::from(first_request);
    request.limits.seconds = task.seconds;
    request.tried = latest.tried;
    request.threads = std::max(1, static_cast<int>(options_.jobs / size()));
    request.saved = latest.line;
    chunk.add(request);
    return true;
  }

  /// Gives up on all that are left, and visits their latest answers.
  void close(const std::function<void(std::string_view)>& visit) {
    for (const auto& [index, task] : tasks_) visit(spool_.read(task.answer));
    tasks_.clear();
  }

  [[nodiscard]] std::int64_t size() const { return std::ssize(tasks_); }

 private:
  struct Open {
    Extent request;
    Extent answer;
    double stake;
    double seconds;  // This is the limit of its latest or next try.
  };

  const BatchOptions& options_;
  Spool spool_;
  std::map<std::int64_t, Open> tasks_;
  std::vector<std::int64_t> round_;  // The next task is the last one.
  std::string earlier_answer_;
};

}  // namespace supersched
