#include "workflows/batch/batch.hpp"

#include <algorithm>
#include <filesystem>

#include <sched.h>

#include "formats/input_file.hpp"
#include "formats/output_file.hpp"
#include "models/types.hpp"
#include "workflows/batch/in_order.hpp"
#include "workflows/batch/interrupt.hpp"
#include "workflows/batch/open_tasks.hpp"
#include "workflows/batch/saved_run.hpp"
#include "workflows/batch/task_runner.hpp"
#include "workflows/batch/task_source.hpp"
#include "workflows/batch/worker_pool.hpp"

namespace supersched {
namespace {

/// This is a millisecond or two of easy blocks, which outweighs a wake-up and fits the cache.
constexpr std::size_t kChunkBytes = std::size_t{160} << 10;
constexpr std::size_t kRoomForLastRequest = kChunkBytes / 8;
/// Cancelled tasks get this long to report their best.
constexpr double kGraceSeconds = 5;

class Batch {
 public:
  Batch(const BatchInput& input, const BatchOptions& options, const Job& job, const Sink& sink)
      : options_(options),
        source_(input, options, interrupt_.flag()),
        runner_(options, job, interrupt_.flag()),
        open_(options),
        in_order_([&sink](std::string_view answer) { sink(Answer::from(answer)); }),
        pool_(options.jobs, runner_, std::bind_front(&Batch::answered, this)) {
    if (options.output.empty()) return;
    journal_.emplace(options.output, options.resume);
    if (!options.resume) return;
    if (source_.share_read()) require_same_input(input, *journal_);
    saved_.emplace(*journal_, options);
  }

  BatchProgress run() {
    drain([this] { return feed_from_input(); });
    while (!interrupt_.raised() && open_.start_round(runner_.seconds_left())) {
      drain([this] { return feed_from_round(); });
    }
    open_.close(std::bind_front(&Batch::settle, this));
    in_order_.skip_gaps();
    if (journal_) journal_->finish();
    progress_.filtered_out = source_.filtered_out();
    report();
    if (interrupt_.raised()) throw Interrupted(interrupt_.signal());
    return progress_;
  }

 private:
  enum class Supply : std::uint8_t { kMore, kWaiting, kEnded };

  /// Finds a changed input before any line is added to the saved ones.
  void require_same_input(const BatchInput& input, const Journal& journal) {
    SavedRun saved(journal, options_);
    for (TaskSource source(input, options_, interrupt_.flag()); !source.ended();) {
      if (std::optional<Request> request = source.next()) saved.match(*request);
      if (interrupt_.raised()) throw Interrupted(interrupt_.signal());
    }
    saved.require_all_matched();
  }

  /// Keeps the pool fed until `feed` has no more and all is answered.
  void drain(const std::function<Supply()>& feed) {
    Stopwatch since_uninterrupted;
    Supply supply = Supply::kMore;
    while (!interrupt_.raised() || since_uninterrupted.seconds() < kGraceSeconds) {
      supply = interrupt_.raised() ? Supply::kEnded : supply;
      while (supply != Supply::kEnded && pool_.wants_more() && !interrupt_.raised()) {
        supply = feed();
        pool_.dispatch();
        if (supply == Supply::kWaiting) break;
      }
      if (supply == Supply::kEnded && pool_.idle()) return;
      const bool uninterrupted = !interrupt_.raised();
      pool_.step(supply == Supply::kWaiting && pool_.wants_more() ? source_.descriptor() : -1);
      report();
      if (uninterrupted) since_uninterrupted = {};
    }
  }

  Supply feed_from_input() {
    const bool first = source_.given() == 0;
    Chunk chunk;
    chunk.bytes.reserve(kChunkBytes + kRoomForLastRequest);
    std::optional<Request> request;
    // The first chunk also finds out whether there are fewer tasks than jobs.
    while ((chunk.bytes.size() < kChunkBytes || (first && count_of(chunk) < options_.jobs)) &&
           (request = source_.next())) {
      request->limits.seconds = first_seconds();
      if (saved_) saved_->match(*request);
      chunk.add(*request);
    }
    if (first && source_.ended()) chunk = with_spare_jobs(chunk);
    pool_.add(std::move(chunk));
    if (!source_.ended()) return request ? Supply::kMore : Supply::kWaiting;
    if (saved_) saved_->require_all_matched();
    return Supply::kEnded;
  }

  Supply feed_from_round() {
    Chunk chunk;
    if (runner_.seconds_left() <= 0 || !open_.add_next(chunk)) return Supply::kEnded;
    pool_.add(std::move(chunk));
    return Supply::kMore;
  }

  [[nodiscard]] bool has_total_time() const { return options_.total_seconds != kNoTimeLimit; }

  [[nodiscard]] double first_seconds() const {
    const double limit = options_.limits.seconds;
    return has_total_time() ? std::min(limit, OpenTasks::kFirstTrySeconds) : limit;
  }

  /// Shares the jobs among the chunk's tasks, which are all that there are.
  [[nodiscard]] Chunk with_spare_jobs(const Chunk& all) const {
    Chunk chunk;
    for (std::size_t k = 0; k < all.size(); ++k) {
      Request request = Request::from(all[k]);
      request.threads = std::max(1, options_.jobs / static_cast<int>(all.size()));
      chunk.add(request);
    }
    return chunk;
  }

  void answered(std::string_view request, std::string_view answer) {
    if (journal_) {
      const Answer news = Answer::from(answer);
      if (news.save && !news.line.empty()) journal_->add(news.line);
    }
    if (!has_total_time()) return settle(answer);
    if (const auto final_answer = open_.review(request, answer)) settle(*final_answer);
  }

  void settle(std::string_view answer) {
    const Answer news = Answer::from(answer);
    ++progress_.done;
    progress_.failed += news.error.empty() ? 0 : 1;
    progress_.unsettled += news.settled ? 0 : 1;
    in_order_.add(news.turn / options_.shard.count, answer);
  }

  void report() {
    if (journal_) journal_->flush();
    if (!options_.on_progress) return;
    BatchProgress shown = progress_;
    shown.done += open_.size();
    shown.unsettled += open_.size();
    if (has_total_time()) {
      shown.share = 1 - runner_.seconds_left() / options_.total_seconds;
    } else if (const std::optional<double> read = source_.share_read()) {
      shown.share = *read * static_cast<double>(shown.done) /
                    static_cast<double>(std::max<std::int64_t>(source_.given(), 1));
    }
    options_.on_progress(shown);
  }

  const BatchOptions& options_;
  InterruptGuard interrupt_;
  TaskSource source_;
  TaskRunner runner_;
  std::optional<Journal> journal_;
  std::optional<SavedRun> saved_;
  OpenTasks open_;
  InOrder in_order_;
  BatchProgress progress_;
  WorkerPool pool_;
};

}  // namespace

BatchProgress run_batch(std::span<const std::string> paths, const BatchOptions& options,
                        const Job& job, const Sink& sink) {
  std::vector<std::string> files = input_files(paths);
  // An input folder may hold the results that are resumed, or the file of standard output.
  const std::optional<FileIdentity> resumed =
      options.resume ? identity_of(options.output) : std::nullopt;
  std::erase_if(files, [&](const std::string& path) {
    return path != kStandardInput && std::filesystem::is_regular_file(path) &&
           (identity_of(path) == resumed || is_stream(path));
  });
  return Batch({.files = files}, options, job, sink).run();
}

BatchProgress run_batch(std::int64_t count, const BatchOptions& options, const Job& job,
                        const Sink& sink) {
  return Batch({.count = count}, options, job, sink).run();
}

int available_cores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace supersched
