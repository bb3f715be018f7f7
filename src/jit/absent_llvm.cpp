// Stand-ins for the parts of LLVM that lld names and Falx does not use.
#include <llvm/Plugins/PassPlugin.h>

extern "C" void falx_absent_target() {}

#define HANDLE_EXTENSION(name)                                                                     \
  llvm::PassPluginLibraryInfo get##name##PluginInfo() {                                            \
    return {LLVM_PLUGIN_API_VERSION, #name, "", [](llvm::PassBuilder&) {}};                        \
  }
#include <llvm/Support/Extension.def>
