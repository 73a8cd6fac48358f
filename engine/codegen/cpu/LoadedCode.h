// An object file, linked into this process for as long as this lives.
//
// Each has an ORC session of its own, so kernels share no lock and no name. The code can call only what is listed: the
// few functions of libc and libm that LLVM lowers operations to, and what the caller supplies.
#pragma once

#include <llvm/Support/MemoryBuffer.h>

#include <map>
#include <string>

namespace lanework {

class LoadedCode {
public:
  using Symbols = std::map<std::string, void*>;

  LoadedCode(std::unique_ptr<llvm::MemoryBuffer> object, llvm::StringRef entryName, const Symbols& imports);
  ~LoadedCode();

  void* entry() const { return entry_; }

private:
  struct Session;
  std::unique_ptr<Session> session_;
  void* entry_;
};

} // namespace lanework
