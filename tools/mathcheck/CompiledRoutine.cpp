#include "mathcheck/CompiledRoutine.h"

#include "ir/KernelModule.h"
#include "math/MathLibrary.h"
#include "math/bake/Pipeline.h"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

namespace lanework {
namespace {

using namespace llvm;

constexpr const char* loopName = "loop";

void buildLoop(Module& module, Function& routine) {
  IRBuilder<> builder(module.getContext());
  llvm::Type *real = routine.getReturnType(), *pointer = builder.getPtrTy();
  auto* type = FunctionType::get(builder.getVoidTy(), {pointer, pointer, pointer, builder.getInt64Ty()}, false);
  Function* loop = Function::Create(type, GlobalValue::ExternalLinkage, loopName, module);
  loop->addParamAttr(2, Attribute::NoAlias);
  auto addBlock = [&] { return BasicBlock::Create(module.getContext(), "", loop); };
  BasicBlock *entry = addBlock(), *body = addBlock(), *exit = addBlock();
  builder.SetInsertPoint(entry);
  builder.CreateBr(body);

  builder.SetInsertPoint(body);
  PHINode* index = builder.CreatePHI(builder.getInt64Ty(), 2);
  auto element = [&](unsigned array) { return builder.CreateInBoundsGEP(real, loop->getArg(array), index); };
  SmallVector<Value*> arguments;
  for (unsigned i = 0; i < routine.arg_size(); ++i) arguments.push_back(builder.CreateLoad(real, element(i)));
  builder.CreateStore(builder.CreateCall(&routine, arguments), element(2));
  Value* next = builder.CreateAdd(index, builder.getInt64(1));
  index->addIncoming(builder.getInt64(0), entry);
  index->addIncoming(next, body);
  builder.CreateCondBr(builder.CreateICmpEQ(next, loop->getArg(3)), exit, body);

  builder.SetInsertPoint(exit);
  builder.CreateRetVoid();
}

} // namespace

template <typename Real>
CompiledRoutine<Real>::CompiledRoutine(std::string_view name, Target target) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  orc::JITTargetMachineBuilder host = cantFail(orc::JITTargetMachineBuilder::detectHost());
  if (target == Target::BaselineScalar) host.setCPU("x86-64").setFeatures("");
  std::unique_ptr<TargetMachine> machine = cantFail(host.createTargetMachine());

  auto context = std::make_unique<LLVMContext>();
  auto module = std::make_unique<Module>(name, *context);
  module->setDataLayout(machine->createDataLayout());
  module->setTargetTriple(machine->getTargetTriple());
  Function* routine = declareMath(*module, name, llvm::Type::getScalarTy<Real>(*context));
  require(routine != nullptr, "the math library lacks a routine");
  buildLoop(*module, *routine);
  linkMath(*module);
  verify(*module, "linking math");
  runPipeline(*module, target == Target::HostVectors ? "default<O3>" : "always-inline", machine.get());

  std::shared_ptr<orc::LLJIT> jit = cantFail(orc::LLJITBuilder().setJITTargetMachineBuilder(host).create());
  cantFail(jit->addIRModule({std::move(module), std::move(context)}));
  loop_ = cantFail(jit->lookup(loopName)).template toPtr<Loop>();
  owner_ = jit;
}

template class CompiledRoutine<float>;
template class CompiledRoutine<double>;

} // namespace lanework
