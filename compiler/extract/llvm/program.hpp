// A file of IR, read and made ready for LLVM's code generator.
#pragma once

#include <memory>
#include <string>

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace supersched::extract {

/// A valid module, without debug information. Or an InputError that says what the file is instead.
std::unique_ptr<llvm::Module> read_module(const std::string& code, llvm::LLVMContext& context);

/// The code generator for the module's target. Unless `cpu` is empty, every function is given that
/// CPU. Throws InputError.
std::unique_ptr<llvm::LLVMTargetMachine> target_machine_for(llvm::Module& module,
                                                            const std::string& cpu);

}  // namespace supersched::extract
