// SYCL puts a lambda's attributes where C++ applies them to its type, and there Clang calls no
// plugin. So Clang is told to ignore them, and they are restated as tokens that it understands,
// which also leaves templates and constant evaluation to it:
//
//   [[sycl::name(8)]] void f();      [[sycl::name(8)]] ANNOTATION void f();
//   [] () [[sycl::name(8)]] {}       [] () [[sycl::name(8)]] { { ANNOTATION char unused = 0; } }
//
// ANNOTATION is [[clang::annotate("falx.attribute:name", ::sycl::detail::attribute_values(8))]].
#include "compiler/ast/attribute_syntax.hpp"

#include "compiler/annotations.hpp"
#include "support/text.hpp"

#include <clang/Basic/ParsedAttrInfo.h>
#include <clang/Lex/Preprocessor.h>

namespace falx::compiler {
namespace {

namespace tok = clang::tok;
using token_list = std::vector<clang::Token>;

struct ignored_by_clang final : clang::ParsedAttrInfo {
  ignored_by_clang() {
    constexpr auto syntax = clang::AttributeCommonInfo::AS_CXX11;
    static constexpr Spelling spellings[] = {
        {syntax, "sycl::device_has"},           {syntax, "sycl::reqd_sub_group_size"},
        {syntax, "sycl::reqd_work_group_size"}, {syntax, "sycl::vec_type_hint"},
        {syntax, "sycl::work_group_size_hint"}, {syntax, "intel::kernel_args_restrict"},
        {syntax, "intel::reqd_sub_group_size"}, {syntax, "cl::reqd_work_group_size"},
        {syntax, "intel::sycl_explicit_simd"}};
    Spellings = spellings;
    AttrKind = clang::AttributeCommonInfo::IgnoredAttribute;
  }
};

const clang::ParsedAttrInfoRegistry::Add<ignored_by_clang> attribute_registration{
    "sycl", "SYCL attributes"};

bool is_one_of(const clang::Token& token, std::initializer_list<llvm::StringRef> names) {
  return token.is(tok::identifier) &&
         llvm::is_contained(names, token.getIdentifierInfo()->getName());
}

/// Writes tokens that all seem to stand at one place.
class token_writer {
public:
  token_writer(clang::Preprocessor& preprocessor, clang::SourceLocation at, token_list& output)
      : preprocessor_(preprocessor), at_(at), output_(output) {}

  void write(const auto&... parts) { (add(parts), ...); }

  void literal(tok::TokenKind kind, const std::string& spelling) {
    add(kind);
    preprocessor_.CreateString(spelling, output_.back(), at_, at_);
  }

private:
  void add(tok::TokenKind kind) {
    clang::Token& token = output_.emplace_back();
    token.startToken();
    token.setKind(kind);
    token.setLocation(at_);
  }
  void add(const char* word) {
    clang::IdentifierInfo* identifier = preprocessor_.getIdentifierInfo(word);
    add(identifier->getTokenID());
    output_.back().setIdentifierInfo(identifier);
  }
  void add(llvm::ArrayRef<clang::Token> tokens) { llvm::append_range(output_, tokens); }

  clang::Preprocessor& preprocessor_;
  clang::SourceLocation at_;
  token_list& output_;
};

class attribute_restater {
public:
  explicit attribute_restater(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void operator()(const clang::Token& token) {
    if (open_brackets_ > 0) {
      collect(token);
    } else if (token.is(tok::l_square)) {
      if (previous_ == tok::l_square) open_brackets_ = 2;
    } else {
      follow(token);
    }
    previous_ = token.getKind();
  }

private:
  /// Outside attribute lists.
  void follow(const clang::Token& token) {
    after_type_ = token.isOneOf(tok::kw_const, tok::kw_constexpr, tok::kw_mutable, tok::kw_noexcept,
                                tok::kw_void, tok::amp, tok::ampamp);
    if (token.is(tok::l_paren)) {
      parentheses_.push_back(previous_);
    } else if (token.is(tok::r_paren) && !parentheses_.empty()) {
      const tok::TokenKind owner = parentheses_.pop_back_val();
      after_type_ = owner != tok::kw_operator && owner != tok::kw___attribute;
    } else if (!for_body_.empty() && parentheses_.size() == body_depth_) {
      if (token.is(tok::l_brace)) inject(std::exchange(for_body_, {}));
      if (token.is(tok::semi)) refuse_without_body();
    }
  }

  void collect(const clang::Token& token) {
    if (token.is(tok::l_square)) ++open_brackets_;
    if (token.is(tok::r_square)) --open_brackets_;
    list_.push_back(token);
    if (open_brackets_ > 0) return;

    token_list annotations;
    for (std::size_t at = 0; at + 3 < list_.size(); ++at)
      if (is_one_of(list_[at], {"sycl", "intel", "cl"}) && list_[at + 1].is(tok::coloncolon) &&
          is_one_of(list_[at + 2], {annotation::work_group_size, annotation::sub_group_size,
                                    annotation::device_has}) &&
          list_[at + 3].is(tok::l_paren))
        restate(list_[at + 2], parenthesised(at + 3), after_type_ ? for_body_ : annotations);
    if (after_type_) body_depth_ = parentheses_.size();
    list_.clear();
    inject(annotations);
  }

  llvm::ArrayRef<clang::Token> parenthesised(std::size_t first) const {
    std::size_t end = first;
    int depth = 0;
    do {
      depth += int{list_[end].is(tok::l_paren)} - int{list_[end].is(tok::r_paren)};
    } while (++end < list_.size() && depth > 0);
    return llvm::ArrayRef(list_).slice(first, end - first);
  }

  void restate(const clang::Token& name, llvm::ArrayRef<clang::Token> arguments,
               token_list& output) {
    token_writer out{preprocessor_, name.getLocation(), output};
    if (after_type_) out.write(tok::l_brace);
    out.write(tok::l_square, tok::l_square, "clang", tok::coloncolon, "annotate", tok::l_paren);
    out.literal(tok::string_literal,
                concat('"', annotation::attribute, name.getIdentifierInfo()->getName().str(), '"'));
    out.write(tok::comma, tok::coloncolon, "sycl", tok::coloncolon, "detail", tok::coloncolon,
              "attribute_values", arguments, tok::r_paren, tok::r_square, tok::r_square);
    if (after_type_)
      out.write(tok::l_square, tok::l_square, "maybe_unused", tok::r_square, tok::r_square, "char",
                "__falx_attribute", tok::l_brace, tok::r_brace, tok::semi, tok::r_brace);
  }

  void inject(const token_list& tokens) {
    if (tokens.empty()) return;
    auto copy = std::make_unique<clang::Token[]>(tokens.size());
    llvm::copy(tokens, copy.get());
    preprocessor_.EnterTokenStream(std::move(copy), tokens.size(), /*DisableMacroExpansion=*/true,
                                   /*IsReinject=*/true);
  }

  void refuse_without_body() {
    clang::DiagnosticsEngine& engine = preprocessor_.getDiagnostics();
    engine.Report(for_body_.front().getLocation(),
                  engine.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                         "on a declaration without a body, a SYCL attribute goes "
                                         "before the return type or after the function's name"));
    for_body_.clear();
  }

  clang::Preprocessor& preprocessor_;
  tok::TokenKind previous_ = tok::unknown;
  /// The token before each open parenthesis.
  llvm::SmallVector<tok::TokenKind, 32> parentheses_;
  /// Whether an attribute here would apply to a type.
  bool after_type_ = false;
  int open_brackets_ = 0;
  token_list list_;
  /// What goes after the next brace at `body_depth_` parentheses.
  token_list for_body_;
  std::size_t body_depth_ = 0;
};

} // namespace

void restate_sycl_attributes(clang::Preprocessor& preprocessor) {
  preprocessor.setTokenWatcher(attribute_restater{preprocessor});
}

} // namespace falx::compiler
