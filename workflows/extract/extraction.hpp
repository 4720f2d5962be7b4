// One file of IR, compiled in a process of its own: LLVM answers some input by ending the process,
// and damaged bitcode can crash it.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

#include "compiler/extract/extractor.hpp"
#include "formats/file.hpp"

namespace supersched::extract {

struct ExtractedFile {
  bool succeeded = false;
  std::vector<std::string> messages{};  ///< Warnings, or the one cause of its failure.
  std::string functions{};              ///< As JSON Lines.
  std::string machine{};                ///< As JSON, if there is one.
};

class Extraction {
 public:
  /// Starts the work. Standard output must be flushed, since LLVM may flush it too. Throws
  /// InputError if LLVM's module is not built.
  Extraction(std::string path, const Settings& settings);
  Extraction(const Extraction&) = delete;
  Extraction& operator=(const Extraction&) = delete;
  ~Extraction();

  [[nodiscard]] const std::string& path() const { return path_; }
  /// Waits for the work to end.
  ExtractedFile finish();

 private:
  void work(const ExtractModule& llvm, const Settings& settings) const;

  std::string path_;
  File functions_ = File::temporary("the extracted functions");
  File machine_ = File::temporary("the extracted machine");
  File messages_ = File::temporary("LLVM's messages");
  pid_t process_ = 0;
};

}  // namespace supersched::extract
