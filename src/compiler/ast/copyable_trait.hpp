#pragma once

namespace clang {
class CXXRecordDecl;
class Sema;
} // namespace clang

namespace falx::compiler {

/// The value of sycl::is_device_copyable_v for the class.
bool has_copyable_trait(clang::Sema& sema, const clang::CXXRecordDecl& record);

} // namespace falx::compiler
