// What travels between a batch and its workers.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "workflows/batch/batch.hpp"
#include "workflows/batch/payload.hpp"
#include "workflows/batch/stamp.hpp"

namespace supersched {

/// Its record's file name is at the same address in every worker, but its texts have to travel.
struct Request : Task {
  ShardLink link{};
  bool recall = false;  ///< The saved line stands, and only its payload is wanted.
  bool settled = true;  ///< The saved line cannot be improved.
  Effort tried{};       ///< The saved line had these limits.

  void append_to(std::string& bytes) const { pack(bytes, *this, record.text, saved); }
  static Request from(std::string_view bytes) {
    Request request;
    unpack(bytes, request, request.record.text, request.saved);
    return request;
  }
};

struct Answer : Outcome {
  bool save = true;
  bool settled = true;
  Effort tried{};
  double stake = 0;
  std::int64_t turn = 0;  ///< It is the request's.

  void append_to(std::string& bytes) const { pack(bytes, *this, line, payload, error); }
  static Answer from(std::string_view bytes) {
    Answer answer;
    unpack(bytes, answer, answer.line, answer.payload, answer.error);
    return answer;
  }
};

/// Requests that travel to a worker together, since one may take less time than a system call.
struct Chunk {
  std::string bytes{};
  std::vector<std::size_t> ends{};

  void add(const Request& request) {
    request.append_to(bytes);
    ends.push_back(bytes.size());
  }

  [[nodiscard]] std::size_t size() const { return ends.size(); }
  [[nodiscard]] std::string_view operator[](std::size_t k) const {
    const std::size_t start = k == 0 ? 0 : ends[k - 1];
    return {bytes.data() + start, ends[k] - start};
  }
  [[nodiscard]] Chunk part(std::size_t first, std::size_t last) const {
    Chunk chunk;
    for (std::size_t k = first; k < last; ++k) chunk.add(Request::from((*this)[k]));
    return chunk;
  }
};

}  // namespace supersched
