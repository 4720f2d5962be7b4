#include "cli/solve_arguments.hpp"
#include "workflows/certify_block.hpp"

namespace supersched::cli {
namespace {

class CertifyCommand final : public Command {
 public:
  void declare(Options& options) override { arguments_.declare(options); }
  ExitStatus run() override { return arguments_.run("certify", "", certify_block); }

 private:
  SolveArguments arguments_;
};

const Registration<CertifyCommand> kCertify({
    .name = "certify",
    .summary = "Solve each block, with a proof that anyone can check",
    .examples = R"(
        # One block's result, with its proof
        supersched certify example.json --machine realistic-4 --json
        # A batch, and then a check of it that trusts no solver
        supersched certify blocks.jsonl --machine ideal-2 --time-limit 1 --output proofs.jsonl
        supersched verify blocks.jsonl --machine ideal-2 --results proofs.jsonl)",
});

}  // namespace
}  // namespace supersched::cli
