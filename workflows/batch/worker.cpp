#include "workflows/batch/worker.hpp"

#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "workflows/batch/interrupt.hpp"
#include "workflows/batch/payload.hpp"

namespace supersched {
namespace {

// A worker tells its parent these.
constexpr char kChunkDone = 'd';
constexpr char kBufferFull = 'f';

/// Both return false if the other side has gone.
bool send_all(const File& socket, const void* data, std::size_t size) {
  for (const char* next = static_cast<const char*>(data); size > 0;) {
    const ssize_t count = TEMP_FAILURE_RETRY(::send(socket.descriptor(), next, size, MSG_NOSIGNAL));
    if (count < 0) return false;
    next += count;
    size -= count;
  }
  return true;
}

bool receive_all(const File& socket, void* data, std::size_t size) {
  for (char* next = static_cast<char*>(data); size > 0;) {
    const ssize_t count = TEMP_FAILURE_RETRY(::recv(socket.descriptor(), next, size, 0));
    if (count <= 0) return false;
    next += count;
    size -= count;
  }
  return true;
}

bool send_chunk(const File& socket, const Chunk& chunk) {
  std::string head;
  pack(head, chunk.bytes.size(), chunk.ends);
  return send_all(socket, head.data(), head.size()) &&
         send_all(socket, chunk.bytes.data(), chunk.bytes.size());
}

bool receive_chunk(const File& socket, Chunk& chunk) {
  std::array<std::size_t, 2> sizes{};
  if (!receive_all(socket, sizes.data(), sizeof sizes)) return false;
  chunk.bytes.resize(sizes[0]);
  chunk.ends.resize(sizes[1]);
  return receive_all(socket, chunk.ends.data(), chunk.size() * sizeof(std::size_t)) &&
         receive_all(socket, chunk.bytes.data(), chunk.bytes.size());
}

/// Memory that one block frees stays for the next, which so meets no page faults.
void keep_freed_memory() {
  constexpr int kKeptBytes = 16 << 20;
  // NOLINTBEGIN(concurrency-mt-unsafe): a new worker has only one thread.
  ::mallopt(M_MMAP_THRESHOLD, kKeptBytes / 4);
  ::mallopt(M_TRIM_THRESHOLD, kKeptBytes);
  // NOLINTEND(concurrency-mt-unsafe)
}

}  // namespace

Worker::Worker(TaskRunner& runner) {
  static_assert(std::atomic<Claims>::is_always_lock_free);
  std::array<int, 2> ends{-1, -1};
  ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  socket_ = File(ends[0], "a worker's socket");
  File other_end(ends[1], "a worker's socket");
  const pid_t parent = ::getpid();
  process_ = ::fork();
  if (process_ < 0)
    throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  if (process_ > 0) return;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(0);
  socket_ = std::move(other_end);
  serve(runner);
}

Worker::~Worker() {
  if (process_ == 0) return;
  // An idle worker leaves by itself, so that a profiler that runs in it can write its report.
  if (busy()) ::kill(process_, SIGKILL);
  ::shutdown(socket_.descriptor(), SHUT_RDWR);
  TEMP_FAILURE_RETRY(::waitpid(process_, nullptr, 0));
}

void Worker::serve(TaskRunner& runner) {
  InterruptGuard::ignore_signals();
  keep_freed_memory();
  try {
    std::string answer;
    while (receive_chunk(socket_, chunk_)) {
      for (std::size_t k = 0; !runner.cancelled() && claim(); ++k) {
        answer.assign(sizeof(std::size_t), '\0');
        runner.run(Request::from(chunk_[k]), answer);
        const std::size_t size = answer.size() - sizeof(std::size_t);
        std::memcpy(answer.data(), &size, sizeof size);
        publish(answer);
      }
      send_all(socket_, &kChunkDone, 1);
    }
  } catch (...) {  // Nothing may unwind into the frames that were the parent's.
    ::_exit(1);
  }
  ::_exit(0);
}

bool Worker::claim() {
  Claims claims = exchange_->claims;
  while (claims.next < claims.end) {
    if (exchange_->claims.compare_exchange_weak(claims, {claims.next + 1, claims.end})) return true;
  }
  return false;
}

void Worker::publish(std::string_view bytes) {
  while (true) {
    const std::size_t written = exchange_->written.load(std::memory_order_relaxed);
    const std::size_t count =
        bytes.copy(exchange_->bytes.data() + written, Exchange::kBytes - written);
    exchange_->written.store(written + count, std::memory_order_release);
    bytes.remove_prefix(count);
    if (bytes.empty()) return;
    char cleared = 0;
    if (!send_all(socket_, &kBufferFull, 1) || !receive_all(socket_, &cleared, 1)) ::_exit(0);
  }
}

bool Worker::give(Chunk& chunk) {
  exchange_->claims = {0, static_cast<std::uint32_t>(chunk.size())};
  exchange_->written = collected_ = delivered_ = 0;
  since_given_ = {};
  if (!send_chunk(socket_, chunk)) return false;
  chunk_ = std::move(chunk);
  return true;
}

std::size_t Worker::spare_among(Claims claims) {
  return (claims.end - claims.next + (claims.next > 0 ? 1 : 0)) / 2;
}

std::size_t Worker::spare() const { return busy() ? spare_among(exchange_->claims) : 0; }

Chunk Worker::take_back() {
  Claims claims = exchange_->claims;
  std::uint32_t first = 0;
  do {
    first = claims.end - static_cast<std::uint32_t>(spare_among(claims));
  } while (!exchange_->claims.compare_exchange_weak(claims, {claims.next, first}));
  return chunk_.part(first, claims.end);
}

Worker::News Worker::collect(bool readable, const OnAnswer& on_answer) {
  char message = 0;
  const bool died = readable && !receive_all(socket_, &message, 1);
  const std::size_t written = exchange_->written;
  inbox_.append(exchange_->bytes.data() + collected_, written - collected_);
  collected_ = written;
  if (message == kBufferFull) {
    exchange_->written = collected_ = 0;
    send_all(socket_, &message, 1);
  }
  std::string_view rest = inbox_;
  while (rest.size() >= sizeof(std::size_t)) {
    std::size_t size = 0;
    const std::string_view body = unpack(rest, size);
    if (body.size() < size) break;
    on_answer(chunk_[delivered_++], body.substr(0, size));
    rest = body.substr(size);
  }
  inbox_.erase(0, inbox_.size() - rest.size());
  if (died) return News::kDied;
  return message == kChunkDone ? News::kDone : News::kNone;
}

Chunk Worker::finish() {
  return std::exchange(chunk_, {}).part(delivered_, exchange_->claims.load().end);
}

std::string Worker::cause_of_death() {
  int status = 0;
  TEMP_FAILURE_RETRY(::waitpid(std::exchange(process_, 0), &status, 0));
  if (!WIFSIGNALED(status))
    return fmt::format("its worker quit with status {}", WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGKILL) return "its worker was killed, perhaps for lack of memory";
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the parent of the workers has only one thread.
  return fmt::format("its worker crashed: {}", ::strsignal(WTERMSIG(status)));
}

}  // namespace supersched
