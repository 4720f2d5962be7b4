#include <csignal>
#include <new>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "models/input_error.hpp"
#include "workflows/batch/batch.hpp"

namespace supersched::cli {
namespace {

ExitStatus run_program(int argc, const char* const* argv) {
  try {
    const ExitStatus status = run_command_line(argc, argv);
    flush_output();
    return status;
  } catch (const InputError& error) {
    complain(error.what());
    return ExitStatus::kWrongCall;
  } catch (const Interrupted& interruption) {
    // Dying of the signal, and not just exiting, is what stops a shell's loop too.
    complain(interruption.what());
    std::signal(interruption.signal, SIG_DFL);
    std::raise(interruption.signal);
  } catch (const std::bad_alloc&) {
    complain("out of memory");
  } catch (const std::exception& error) {
    complain(error.what());
  }
  return ExitStatus::kSomeFailed;
}

}  // namespace
}  // namespace supersched::cli

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit is then reported like a full disk.
  return static_cast<int>(supersched::cli::run_program(argc, argv));
}
