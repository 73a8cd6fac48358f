lanework_layer(math LLVM USES ir)
