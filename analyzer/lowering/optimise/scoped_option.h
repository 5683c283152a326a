#pragma once

#include <llvm/Support/CommandLine.h>

#include <stdexcept>

namespace lds {

/// Sets one of LLVM's global options for a while.
class ScopedOption {
 public:
  ScopedOption(llvm::StringRef name, llvm::StringRef value) : option_(llvm::cl::getRegisteredOptions().lookup(name)) {
    if (option_ == nullptr) throw std::logic_error("LLVM has no option " + name.str());
    option_->addOccurrence(0, name, value);
  }
  ScopedOption(const ScopedOption&) = delete;
  ScopedOption& operator=(const ScopedOption&) = delete;
  ~ScopedOption() { option_->reset(); }

 private:
  llvm::cl::Option* option_;
};

}  // namespace lds
