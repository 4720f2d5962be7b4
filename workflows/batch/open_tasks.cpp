#include "workflows/batch/open_tasks.hpp"

#include <algorithm>

namespace supersched {

std::optional<std::string_view> OpenTasks::review(std::string_view request,
                                                  std::string_view answer) {
  const Answer news = Answer::from(answer);
  const Request::Head asked = Request::from(request).head;
  const auto known = tasks_.extract(asked.index);
  if (known && !news.error.empty()) return earlier_answer_ = spool_.read(known.mapped().answer);
  const double most_seconds = std::min(options_->limits.seconds, options_->total_seconds);
  if (news.head.settled || asked.recall || asked.seconds >= most_seconds) return answer;
  tasks_[asked.index] = {known ? known.mapped().request : spool_.append(request),
                         spool_.append(answer), news.head.stake, asked.seconds};
  return {};
}

bool OpenTasks::start_round(double seconds_left) {
  // A try starts its search afresh, so each must be much longer than the last to be worth it. And
  // most end early, so a round hands out only a part of what is left.
  constexpr double kLeastGrowth = 4;
  constexpr double kPartHandedOut = 0.5;
  if (tasks_.empty() || seconds_left <= 0) return false;
  double stakes = 0;
  for (const auto& [index, task] : tasks_) stakes += task.stake;
  const double budget = kPartHandedOut * seconds_left * options_->jobs;
  round_.clear();
  for (auto& [index, task] : tasks_) {
    const double share = stakes > 0 ? budget * (task.stake / stakes) : 0;
    task.seconds = std::min(std::max(kLeastGrowth * task.seconds, share), options_->limits.seconds);
    round_.push_back(index);
  }
  std::ranges::sort(round_, {},
                    [&](std::int64_t index) { return std::pair(tasks_.at(index).stake, -index); });
  return true;
}

bool OpenTasks::append_request(std::string& bytes) {
  if (round_.empty()) return false;
  const Open& task = tasks_.at(round_.back());
  round_.pop_back();
  const std::string first_request = spool_.read(task.request);
  const std::string latest_answer = spool_.read(task.answer);
  const Answer latest = Answer::from(latest_answer);
  Request request = Request::from(first_request);
  request.head.seconds = task.seconds;
  request.head.tried = latest.head.tried;
  request.head.threads = std::max(1, static_cast<int>(options_->jobs / size()));
  request.saved = latest.line;
  request.append_to(bytes);
  return true;
}

void OpenTasks::close(const std::function<void(std::string_view)>& visit) {
  for (const auto& [index, task] : tasks_) visit(spool_.read(task.answer));
  tasks_.clear();
}

}  // namespace supersched
