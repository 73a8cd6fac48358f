#include "codegen/cpu/LoadedCode.h"

#include "support/Error.h"

#include <llvm/ExecutionEngine/Orc/AbsoluteSymbols.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h>

#include <cmath>
#include <cstring>

namespace lanework {
namespace {

namespace orc = llvm::orc;

LoadedCode::Symbols librarySymbols() {
  LoadedCode::Symbols symbols;
  auto add = [&](const std::string& name, auto* function) { symbols[name] = reinterpret_cast<void*>(function); };
  auto addRounding = [&](const std::string& name, double (*ofDouble)(double), float (*ofFloat)(float)) {
    add(name, ofDouble);
    add(name + "f", ofFloat);
  };
  add("memset", memset);
  add("memcpy", memcpy);
  add("memmove", memmove);
  add("fma", static_cast<double (*)(double, double, double)>(fma));
  add("fmaf", fmaf);
  add("fmod", static_cast<double (*)(double, double)>(fmod));
  add("fmodf", fmodf);
  add("ldexp", static_cast<double (*)(double, int)>(ldexp));
  add("ldexpf", ldexpf);
  addRounding("floor", floor, floorf);
  addRounding("ceil", ceil, ceilf);
  addRounding("trunc", trunc, truncf);
  addRounding("round", round, roundf);
  addRounding("rint", rint, rintf);
  addRounding("nearbyint", nearbyint, nearbyintf);
  addRounding("roundeven", nearbyint, nearbyintf);
  return symbols;
}

} // namespace

struct LoadedCode::Session {
  std::string problems;
  orc::ExecutionSession execution{take(orc::SelfExecutorProcessControl::Create())};
  orc::ObjectLinkingLayer linker{execution};

  Session() {
    execution.setErrorReporter([this](llvm::Error error) { problems += llvm::toString(std::move(error)) + "; "; });
  }
  ~Session() { llvm::consumeError(execution.endSession()); }

  void check(llvm::Error error) const {
    if (error) throw DeviceError("cannot load compiled code: " + problems + llvm::toString(std::move(error)));
  }
  template <class Result>
  Result take(llvm::Expected<Result> result) const {
    check(result.takeError());
    return std::move(*result);
  }
};

LoadedCode::LoadedCode(std::unique_ptr<llvm::MemoryBuffer> object, llvm::StringRef entryName, const Symbols& imports)
    : session_(std::make_unique<Session>()) {
  orc::ExecutionSession& execution = session_->execution;
  orc::SymbolMap known;
  for (const Symbols& symbols : {librarySymbols(), imports})
    for (const auto& [name, address] : symbols)
      known[execution.intern(name)] = {orc::ExecutorAddr::fromPtr(address), llvm::JITSymbolFlags::Exported};
  orc::JITDylib& library = execution.createBareJITDylib("kernel");
  session_->check(library.define(orc::absoluteSymbols(std::move(known))));
  session_->check(session_->linker.add(library, std::move(object)));
  entry_ = session_->take(execution.lookup({&library}, entryName)).getAddress().toPtr<void*>();
}

LoadedCode::~LoadedCode() = default;

} // namespace lanework
