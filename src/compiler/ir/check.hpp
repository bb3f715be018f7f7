// Finds what no device can run.
#pragma once

#include <cstdint>
#include <string_view>

namespace llvm {
class Instruction;
} // namespace llvm

namespace falx::compiler {

struct device_code;

/// If this is false, the fault may yet lie in dead code: flatten and ask report_misfits.
bool is_fit_for_devices(const device_code& code);

/// Gives an error for each fault, and returns whether there was none.
bool report_misfits(const device_code& code, std::string_view display_name);

/// The image::feature bits that an instruction needs.
std::uint32_t features_of(const llvm::Instruction& instruction);

} // namespace falx::compiler
