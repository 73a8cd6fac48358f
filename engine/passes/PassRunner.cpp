#include "passes/PassRunner.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Passes/PassBuilder.h>

namespace lanework {

void runPasses(llvm::Function& function, llvm::FunctionPassManager& passes, llvm::TargetMachine* machine) {
  llvm::TargetLibraryInfoImpl noLibrary(function.getParent()->getTargetTriple());
  noLibrary.disableAllFunctions();
  llvm::PassBuilder builder(machine);
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  functions.registerPass([&] { return llvm::TargetLibraryAnalysis(noLibrary); });
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  passes.run(function, functions);
}

} // namespace lanework
