#include "selection/rules.hpp"

#include "support/error.hpp"
#include "support/settings.hpp"

namespace falx::selection {
namespace {

/// A one-word value, less any separator after it.
std::string_view word_of(std::string_view text) {
  return text.substr(0, text.find_last_not_of(",; \t") + 1);
}

std::optional<backend_name> read_backend(const char* setting, std::string_view text) {
  if (text.empty()) return std::nullopt;
  const auto name = parse_backend(word_of(text));
  if (!name)
    throw setting_error(setting, text, concat(backend_choices, ", with or without PI_ in front"));
  return name;
}

} // namespace

rules::value::value(const char* name) : name(name), text(settings::text(name).value_or("")) {}

exclusion rules::value::blame(std::string_view verb) const {
  return {concat(name, "=\"", text, "\" ", verb), concat("change or unset ", name)};
}

rules::rules()
    : selector_(selector_value_.text), allowed_(allow_value_.name, allow_value_.text),
      disabled_(disable_value_.name, disable_value_.text),
      only_(read_backend(only_value_.name, only_value_.text)) {
  const value preferred("FALX_PREFER_BACKEND");
  preferred_ = read_backend(preferred.name, preferred.text);
  if (type_value_.text.empty()) return;
  type_is_host_ = to_lower(word_of(type_value_.text)) == "host";
  type_ = type_is_host_ ? device_type::cpu : parse_device_type(word_of(type_value_.text));
  if (!type_) throw setting_error(type_value_.name, type_value_.text, "CPU, GPU, ACC or HOST");
}

std::optional<exclusion> rules::excludes(backend which) const {
  if (only_ && only_->backend != which) return only_value_.blame("asks for another back end");
  if (!selector_.may_select(which)) return selector_value_.blame("selects none of its devices");
  if (!allowed_.empty() && !allowed_.may_match(which))
    return allow_value_.blame("allows none of its devices");
  if (disabled_.matches_all(which)) return disable_value_.blame("disables all of its devices");
  return std::nullopt;
}

std::optional<exclusion> rules::excludes(const device_place& place) const {
  if (!selector_.selects(place)) return selector_value_.blame("does not select it");
  return std::nullopt;
}

std::optional<exclusion> rules::excludes(const device_facts& device) const {
  if (!allowed_.empty() && !allowed_.matches(device)) return allow_value_.blame("does not list it");
  if (disabled_.matches(device)) return disable_value_.blame("lists it");
  return std::nullopt;
}

bool rules::asks_for_level_zero_v2() const {
  return selector_.asks_for_level_zero_v2() || (only_ && only_->level_zero_v2);
}

std::optional<backend> rules::preferred_backend() const {
  return preferred_ ? std::optional(preferred_->backend) : std::nullopt;
}

std::optional<exclusion> rules::excludes_from_selectors(backend which, device_type type) const {
  if ((type_ && type_ != type) || (type_is_host_ && which != backend::native_cpu))
    return type_value_.blame("makes selectors pass over it");
  return std::nullopt;
}

} // namespace falx::selection
