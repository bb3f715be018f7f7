#include "compiler/ast/closure.hpp"

#include "abi/launch.hpp"
#include "compiler/ast/copyable_trait.hpp"
#include "compiler/ast/report.hpp"
#include "support/text.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>

namespace falx::compiler {
namespace {

// Listing more scalars and pointers than this would slow each launch and help no optimisation.
constexpr std::size_t most_listed_elements = 16;
constexpr std::size_t most_listed_fields = 256;

/// A base or a member.
struct part {
  clang::QualType type;
  std::uint64_t offset;
  const clang::FieldDecl* field; ///< Null for a base.
  bool is_base;
};

/// Only a complete object holds its virtual bases.
std::vector<part> parts_of(const clang::CXXRecordDecl& record, bool complete = true) {
  if (record.isInvalidDecl() || !record.hasDefinition()) return {};
  const clang::ASTContext& context = record.getASTContext();
  const clang::ASTRecordLayout& layout = context.getASTRecordLayout(&record);
  std::vector<part> parts;
  const auto add_base = [&](const clang::CXXBaseSpecifier& base, clang::CharUnits offset) {
    parts.push_back(
        {base.getType(), static_cast<std::uint64_t>(offset.getQuantity()), nullptr, true});
  };
  for (const clang::CXXBaseSpecifier& base : record.bases())
    if (!base.isVirtual())
      add_base(base, layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()));
  if (complete)
    for (const clang::CXXBaseSpecifier& base : record.vbases())
      add_base(base, layout.getVBaseClassOffset(base.getType()->getAsCXXRecordDecl()));
  for (const clang::FieldDecl* field : record.fields())
    parts.push_back(
        {field->getType(), layout.getFieldOffset(field->getFieldIndex()) / 8, field, false});
  return parts;
}

const clang::CXXRecordDecl* record_of_elements(clang::QualType type) {
  return type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
}

std::optional<image::field_kind> slot_kind(const clang::CXXRecordDecl& record) {
  if (is_sycl_detail(record, "buffer_slot")) return image::field_kind::buffer_slot;
  if (is_sycl_detail(record, "local_slot")) return image::field_kind::local_slot;
  return std::nullopt;
}

bool holds_slot(clang::QualType type) {
  const clang::CXXRecordDecl* record = record_of_elements(type);
  if (!record) return false;
  return slot_kind(*record) ||
         llvm::any_of(parts_of(*record), [](const part& inner) { return holds_slot(inner.type); });
}

class field_lister {
public:
  field_lister(clang::ASTContext& context, clang::QualType kernel, image::contents& contents)
      : context_(context), kernel_(kernel), fields_(contents.fields), captures_(contents.captures) {
  }

  void list(const part& item, std::int32_t capture) {
    if (item.field && item.field->isBitField()) return;
    if (const auto* array = context_.getAsConstantArrayType(item.type))
      list_elements(*array, item.offset, capture);
    else if (const clang::CXXRecordDecl* record = item.type->getAsCXXRecordDecl())
      list_record(*record, item, capture);
    else if (fields_.size() >= most_listed_fields)
      return;
    else if (item.type->isPointerType() || item.type->isReferenceType())
      fields_.push_back({image::field_kind::pointer, std::uint32_t(item.offset), 8, capture});
    else if (item.type->isIntegralOrEnumerationType() || item.type->isRealFloatingType())
      if (size_of(item.type) <= 8) add(image::field_kind::scalar, item, capture);
  }

private:
  std::uint32_t size_of(clang::QualType type) const {
    return context_.getTypeSizeInChars(type).getQuantity();
  }

  /// Without the padding at its end, where the next part may lie.
  std::uint32_t own_bytes_of(const part& item) const {
    const clang::CXXRecordDecl* record = item.type->getAsCXXRecordDecl();
    if ((record && record->isEmpty()) || (item.field && item.field->isBitField())) return 0;
    if (item.type->isReferenceType()) return sizeof(void*);
    if (item.field && !item.field->isPotentiallyOverlapping()) return size_of(item.type);
    return context_.getTypeInfoDataSizeInChars(item.type).Width.getQuantity();
  }

  void add(image::field_kind kind, const part& item, std::int32_t capture) {
    fields_.push_back({kind, std::uint32_t(item.offset), size_of(item.type), capture});
  }

  void list_elements(const clang::ConstantArrayType& array, std::uint64_t offset,
                     std::int32_t capture) {
    const clang::QualType element = array.getElementType();
    const bool few = context_.getConstantArrayElementCount(&array) <= most_listed_elements;
    if (!few && !holds_slot(element)) return;
    for (std::uint64_t index = 0; index < array.getZExtSize(); ++index)
      list({element, offset + index * size_of(element), nullptr, false}, capture);
  }

  void list_record(const clang::CXXRecordDecl& record, const part& item, std::int32_t capture) {
    if (const auto slot = slot_kind(record)) {
      add(*slot, item, capture);
      return;
    }
    if (record.isUnion()) return;
    const bool is_kernel = capture < 0 && item.field && item.field->getName() == "kernel" &&
                           context_.hasSameUnqualifiedType(item.type, kernel_);
    std::int32_t index = 0;
    for (part inner : parts_of(record, !item.is_base)) {
      inner.offset += item.offset;
      if (is_kernel) captures_.push_back({std::uint32_t(inner.offset), own_bytes_of(inner)});
      list(inner, is_kernel ? index++ : capture);
    }
  }

  clang::ASTContext& context_;
  clang::QualType kernel_;
  std::vector<image::field>& fields_;
  std::vector<image::capture>& captures_;
};

std::string name_of(const clang::LambdaCapture& capture) {
  return capture.capturesVariable() ? capture.getCapturedVar()->getName().str() : "*this";
}

void append_captures(const part& item, std::string& text) {
  const clang::CXXRecordDecl* record = record_of_elements(item.type);
  if (!record) return;
  for (part inner : parts_of(*record, !item.is_base)) {
    inner.offset += item.offset;
    if (record->isLambda())
      text += concat(", '", name_of(record->captures_begin()[inner.field->getFieldIndex()]), "' (",
                     inner.type.getCanonicalType().getAsString(), ") at ", inner.offset);
    append_captures(inner, text);
  }
}

class copy_checker {
public:
  explicit copy_checker(clang::Sema& sema) : sema_(sema) {}

  /// Reports at the user's own captures and members, not deep inside their types.
  void check_kernel(clang::QualType type) {
    const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (!record || is_copyable(type)) return;
    if (record->isLambda()) {
      check_captures(*record);
      return;
    }
    for (const part& member : parts_of(*record)) {
      if (is_copyable(member.type)) continue;
      check_member(
          *record, member.type, member.field ? member.field->getLocation() : record->getLocation(),
          member.field ? "its member '" + member.field->getName().str() + "'" : "its base");
      return;
    }
    report_error(*record, record->getLocation(),
                 "the kernel %0 is not device copyable: it has a copy constructor or a destructor "
                 "of its own; if copying its bytes is right, specialise sycl::is_device_copyable")
        << type;
  }

private:
  static bool is_allowed(const clang::LambdaCapture& capture) {
    if (capture.getCaptureKind() == clang::LCK_This) return capture.isExplicit();
    return capture.getCaptureKind() != clang::LCK_ByRef && !capture.capturesVLAType();
  }

  void check_captures(const clang::CXXRecordDecl& lambda) {
    for (const auto [capture, field] : llvm::zip(lambda.captures(), lambda.fields())) {
      const clang::SourceLocation at = capture.getLocation();
      const std::string name = name_of(capture);
      if (is_allowed(capture))
        check_member(lambda, field->getType(), at, "its capture '" + name + "'");
      else if (capture.capturesThis())
        report_error(lambda, at,
                     "a kernel cannot capture 'this' implicitly, since the object stays on the "
                     "host; copy the member to a local variable, or capture '*this'");
      else if (capture.capturesVariable())
        report_error(lambda, at, "a kernel cannot capture '%0' by reference; capture it by value")
            << name;
    }
  }

  void check_member(const clang::CXXRecordDecl& owner, clang::QualType type,
                    clang::SourceLocation at, const std::string& what) {
    if (is_copyable(type)) return;
    const clang::CXXRecordDecl* record = record_of_elements(type);
    if (record->isLambda())
      check_captures(*record);
    else if (holds_slot(type) && has_slot_in_union(*record))
      report_error(owner, at,
                   "a kernel cannot take %0: %1 keeps an accessor in a union, where it cannot be "
                   "found")
          << what << type;
    else
      report_error(owner, at, "a kernel cannot take %0: %1 is not device copyable") << what << type;
  }

  static bool has_slot_in_union(const clang::CXXRecordDecl& record) {
    return llvm::any_of(parts_of(record), [&](const part& inner) {
      return holds_slot(inner.type) &&
             (record.isUnion() || has_slot_in_union(*record_of_elements(inner.type)));
    });
  }

  static bool has_own_copying(const clang::CXXRecordDecl& record) {
    const clang::CXXDestructorDecl* destructor = record.getDestructor();
    return (destructor && destructor->isUserProvided()) ||
           llvm::any_of(record.ctors(), [](const clang::CXXConstructorDecl* constructor) {
             return constructor->isCopyConstructor() && constructor->isUserProvided();
           });
  }

  /// Wider than is_device_copyable, which cannot see that a lambda's captures are all copyable.
  bool is_copyable(clang::QualType type) {
    const clang::CXXRecordDecl* record = record_of_elements(type);
    if (!record) return true;
    if (record->isLambda() && !llvm::all_of(record->captures(), is_allowed)) return false;
    if (has_slot_in_union(*record)) return false;
    // An accessor's own copying counts references, and only on the host.
    if (!has_own_copying(*record) || holds_slot(type))
      if (llvm::all_of(parts_of(*record),
                       [&](const part& inner) { return is_copyable(inner.type); }))
        return true;
    // The trait would pass any lambda that captures by reference, as trivially copyable.
    return !record->isLambda() && has_copyable_trait(sema_, *record);
  }

  clang::Sema& sema_;
};

void check_alignment(const clang::CXXRecordDecl& kernel) {
  const clang::ASTContext& context = kernel.getASTContext();
  const clang::CharUnits alignment = context.getASTRecordLayout(&kernel).getAlignment();
  if (alignment.getQuantity() <= abi::greatest_alignment) return;
  clang::SourceLocation at = kernel.getLocation();
  for (const clang::FieldDecl* field : kernel.fields())
    if (context.getDeclAlign(field, /*ForAlignof=*/true) == alignment)
      at = kernel.isLambda() ? kernel.captures_begin()[field->getFieldIndex()].getLocation()
                             : field->getLocation();
  report_error(kernel, at, "a kernel cannot take a value aligned to %0 bytes; the limit is %1")
      << alignment.getQuantity() << abi::greatest_alignment;
}

} // namespace

void describe_closure(const kernel_types& types, image::contents& contents) {
  clang::ASTContext& context = types.closure->getAsCXXRecordDecl()->getASTContext();
  contents.closure_size = context.getTypeSizeInChars(types.closure).getQuantity();
  contents.closure_alignment = context.getTypeAlignInChars(types.closure).getQuantity();
  field_lister{context, types.kernel, contents}.list({types.closure, 0, nullptr, false}, -1);
}

void check_captures(clang::Sema& sema, clang::QualType kernel) {
  copy_checker{sema}.check_kernel(kernel);
  const clang::CXXRecordDecl* record = kernel->getAsCXXRecordDecl();
  if (record && !record->isInvalidDecl()) check_alignment(*record);
}

std::string list_captures(clang::QualType kernel) {
  std::string text;
  append_captures({kernel, 0, nullptr, false}, text);
  return text;
}

} // namespace falx::compiler
