// What travels between a batch and its workers.
#pragma once

#include <string>
#include <string_view>

#include "workflows/batch/batch.hpp"
#include "workflows/batch/payload.hpp"
#include "workflows/batch/stamp.hpp"

namespace supersched {

struct Request {
  struct Head {
    std::int64_t index = 0;
    /// Its file name is at the same address in every worker, but its text has to travel.
    Record record{};
    double seconds = 0;  ///< The time limit.
    int threads = 1;
    bool recall = false;  ///< The saved line stands, and only its payload is wanted.
    bool settled = true;  ///< The saved line cannot be improved.
    Effort tried{};       ///< The saved line had these limits.
    ShardLink link{};
  };

  Head head{};
  std::string_view saved{};

  void append_to(std::string& bytes) const { pack(bytes, head, head.record.text, saved); }
  static Request from(std::string_view bytes) {
    Request request;
    unpack(bytes, request.head, request.head.record.text, request.saved);
    return request;
  }
};

struct Answer {
  struct Head {
    std::int64_t index = 0;
    bool save = true;
    bool settled = true;
    Effort tried{};
    double stake = 0;
  };

  Head head{};
  std::string_view line{};
  std::string_view payload{};
  std::string_view error{};

  [[nodiscard]] Outcome outcome() const { return {head.index, line, payload, error}; }

  void append_to(std::string& bytes) const { pack(bytes, head, line, payload, error); }
  static Answer from(std::string_view bytes) {
    Answer answer;
    unpack(bytes, answer.head, answer.line, answer.payload, answer.error);
    return answer;
  }
};

}  // namespace supersched
