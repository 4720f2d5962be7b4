// A libFuzzer target for every reader, and for validation. scripts/fuzz runs it.
#include <cstdlib>
#include <string>

#include <sys/mman.h>

#include "formats/block_file.hpp"
#include "formats/builtin_machines.hpp"
#include "formats/file.hpp"
#include "formats/machine_file.hpp"
#include "formats/minizinc.hpp"
#include "formats/proof_json.hpp"
#include "formats/record_reader.hpp"
#include "formats/result_file.hpp"
#include "models/checker.hpp"
#include "models/input_error.hpp"
#include "models/problem.hpp"
#include "proofs/proof_checker.hpp"

namespace supersched {
namespace {

/// An InputError is the only fault that is allowed.
template <class Read>
auto accepted(Read read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const InputError&) {
    return {};
  }
}

void require_same(const std::string& a, const std::string& b) {
  if (a != b) std::abort();
}

void fuzz_block(const Record& record, const Block& block, const Machine& machine) {
  const std::string json = block_to_json(block);
  require_same(json, block_to_json(parse_block({.text = json})));
  require_same(json, block_to_json(parse_block({.text = convert_block(record, Format::kJson)})));
  const std::string dot = convert_block(record, Format::kDot);
  if (const auto copy = accepted([&] { return parse_block({Format::kDot, dot}); })) {
    if (copy->edges.size() != block.edges.size()) std::abort();
  }
  accepted([&] { return make_problem(block, machine).horizon(); });
  accepted([&] { return block_to_minizinc(block, machine); });
}

std::string fuzz_proof(const Block& block, const Machine& machine, const std::string& text) {
  const Proof proof = parse_proof(text, machine);
  const std::string json = proof_to_json(proof, machine);
  require_same(json, proof_to_json(parse_proof(json, machine), machine));
  return proof_fault(block, machine, proof);
}

/// A file's records work together: a machine serves the blocks after it, and so does a block.
void fuzz_file(const std::string& path) {
  Machine machine = builtin_machines().front();
  std::optional<Block> last_block;
  RecordReader reader({&path, 1});
  while (const std::optional<Record> record = reader.next()) {
    describe_fault(*record, "");
    if (const auto found = accepted([&] { return parse_machine(*record); })) {
      machine = *found;
      const std::string json = machine_to_json(machine);
      require_same(json, machine_to_json(parse_machine({.text = json})));
    } else if (const auto block = accepted([&] { return parse_block(*record); })) {
      fuzz_block(*record, *block, machine);
      last_block = block;
    } else if (const auto line = accepted([&] { return parse_result(*record); });
               line && last_block) {
      accepted([&] {
        return check(*last_block, machine, line->result.cycles, line->result.order,
                     line->result.options);
      });
      accepted([&] { return fuzz_proof(*last_block, machine, line->result.proof); });
    }
  }
}

}  // namespace
}  // namespace supersched

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const supersched::File file(::memfd_create("input", 0), "input");
  file.write({data, size});
  supersched::fuzz_file("/proc/self/fd/" + std::to_string(file.descriptor()));
  return 0;
}
