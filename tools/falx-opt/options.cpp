#include "options.hpp"

#include "abi/launch.hpp"
#include "jit/settings.hpp"

#include <limits>

namespace falx::opt {

/// An option's value, whose parts are separated by colons or commas.
class argument {
public:
  argument(const choice& option, std::string_view text) : option_(option), text_(text) {
    parts_ = split(text, text.find(':') != std::string_view::npos ? ':' : ',');
  }

  std::string text() const { return std::string(text_); }

  std::string_view part(std::size_t index) const {
    if (index >= parts_.size()) refuse();
    return parts_[index];
  }

  template <class T> void read(T& into, std::size_t index = 0) const {
    const auto value = parse_unsigned(part(index));
    if (!value || *value > std::numeric_limits<T>::max()) refuse();
    into = *value;
  }

  template <class T> void read_power_of_two(T& into, std::size_t index = 0) const {
    read(into, index);
    if (!std::has_single_bit(into)) refuse();
  }

  /// Axes that are left out have size 1.
  template <class T> void read_sizes(std::array<T, 3>& into) const {
    into = {1, 1, 1};
    if (parts_.empty() || parts_.size() > 3) refuse();
    for (std::size_t axis = 0; axis < parts_.size(); ++axis) read(into[axis], axis);
    if (std::ranges::count(into, 0) != 0) refuse();
  }

  /// The first part's place among `names`.
  template <class Enum> Enum one_of(std::initializer_list<std::string_view> names) const {
    const auto* found = std::ranges::find(names, to_lower(part(0)));
    if (found == names.end()) throw setting_error(name(), part(0), "one of " + join(names, ", "));
    return Enum(found - names.begin());
  }

  std::string name() const { return concat("--", option_.name); }
  [[noreturn]] void refuse() const { throw setting_error(name(), text_, option_.value); }

private:
  const choice& option_;
  std::string_view text_;
  std::vector<std::string_view> parts_;
};

namespace {

jit::request& request_of(setup& into) { return into.experiment.request; }
abi::shape_facts& shape_of(setup& into) { return request_of(into).facts.shape; }
abi::hints& hints_of(setup& into) { return request_of(into).hints; }

jit::plan& plan_of(setup& into) {
  std::optional<jit::plan>& plan = request_of(into).plan;
  return plan ? *plan : plan.emplace();
}

void set_target(setup& into, const argument& given) {
  request_of(into).isa = given.one_of<jit::instruction_set>({"cpu", "cuda", "hip", "spirv"});
  request_of(into).options.arch = to_lower(given.part(1));
}

void add_field(setup& into, const argument& given) {
  image::field field{given.one_of<image::field_kind>({"scalar", "pointer", "buffer", "local"})};
  given.read(field.offset, 1);
  given.read(field.size, 2);
  field.capture = static_cast<std::int32_t>(into.image.fields.size());
  into.image.fields.push_back(field);
}

void add_constant(setup& into, const argument& given) {
  abi::constant_fact& fact = request_of(into).facts.constants.emplace_back();
  given.read(fact.offset, 0);
  given.read(fact.size, 1);
  given.read(fact.value, 2);
  if (fact.size == 0 || fact.size > sizeof fact.value) given.refuse();
}

void add_pointer(setup& into, const argument& given) {
  abi::pointer_fact& fact = request_of(into).facts.pointers.emplace_back();
  given.read(fact.offset, 0);
  given.read_power_of_two(fact.alignment, 1);
  given.read(fact.region, 2);
  if (fact.region > abi::max_pointer_facts) given.refuse();
}

void place_on_device(setup& into, const argument& given) {
  if (request_of(into).facts.pointers.empty()) given.refuse();
  request_of(into).facts.pointers.back().is_on_device = true;
}

void set_dimensions(setup& into, const argument& given) {
  into.image.dimensions = 1 + given.one_of<int>({"1", "2", "3"});
}

void set_coarsening(setup& into, const argument& given) {
  const jit::demand asked = jit::parse_coarsening(given.name(), given.text());
  if (asked.scheme == jit::coarsening::none) given.refuse();
  plan_of(into).scheme = asked.scheme;
  plan_of(into).factor = asked.factor;
}

#define FALX_DOES(...) [](setup& into, [[maybe_unused]] const argument& given) { __VA_ARGS__; }

constexpr choice all_choices[] = {
    {"passes", "LIST", "Falx's passes and LLVM's, separated by commas",
     FALX_DOES(into.experiment.pipeline += given.text() + ',')},
    {"list", "", "list Falx's passes", FALX_DOES(into.experiment.lists = true)},
    {"emit", "", "print the target's code, not the IR", FALX_DOES(into.experiment.emits = true)},
    {"target", "FAMILY:ARCH", "cuda:sm_90 (the default), hip:gfx90a, spirv:sg16, cpu:x86-64-v3...",
     set_target},
    {"maths-library", "FILE", "the vendor's maths bitcode",
     FALX_DOES(request_of(into).options.maths_library = given.text())},
    {"check", "", "compile as under FALX_CHECK", FALX_DOES(request_of(into).checked = true)},

    {"kind", "KIND", "image: single_task, range (the default), nd_range or looped",
     FALX_DOES(into.image.kind =
                   given.one_of<image::kind>({"single_task", "range", "nd_range", "looped"}))},
    {"dimensions", "N", "image: 1 unless given", set_dimensions},
    {"closure-size", "BYTES", "image: 64 unless given",
     FALX_DOES(given.read(into.image.closure_size))},
    {"closure-alignment", "BYTES", "image: 8 unless given",
     FALX_DOES(given.read_power_of_two(into.image.closure_alignment))},
    {"field", "KIND:OFFSET:BYTES", "image: one more scalar, pointer, buffer or local", add_field},
    {"sub-group-size", "N", "image: the required size",
     FALX_DOES(given.read(into.image.required_sub_group_size))},

    {"local-size", "X[,Y[,Z]]", "fact: the size of the work-groups",
     FALX_DOES(given.read_sizes(shape_of(into).local_size))},
    {"global-size", "X[,Y[,Z]]", "fact: the size of the range",
     FALX_DOES(given.read_sizes(request_of(into).facts.global_size))},
    {"narrow", "", "fact: ids fit in 31 bits", FALX_DOES(shape_of(into).narrow = true)},
    {"folded-grid", "", "fact: the grid is not the count of groups",
     FALX_DOES(shape_of(into).folded_grid = true)},
    {"local-bytes", "BYTES", "fact: what the local accessors take",
     FALX_DOES(given.read(shape_of(into).local_bytes))},
    {"local-alignment", "BYTES", "fact: what they need, if that is over 128",
     FALX_DOES(given.read_power_of_two(shape_of(into).local_alignment))},
    {"constant", "OFFSET:BYTES:VALUE", "fact: a number in the closure", add_constant},
    {"pointer", "OFFSET:ALIGN:REGION", "fact: a pointer there; region 0 may be anywhere",
     add_pointer},
    {"on-device", "", "fact: the last pointer is in the device's own memory", place_on_device},

    {"fills-device", "", "hint: the launch fills a GPU",
     FALX_DOES(hints_of(into).fills_device = true)},
    {"max-coarsening", "N", "hint: a grid N times shorter would too",
     FALX_DOES(given.read_power_of_two(hints_of(into).max_coarsening))},
    {"longest-row", "N", "hint: no row of the range is longer",
     FALX_DOES(given.read_power_of_two(hints_of(into).longest_row))},
    {"least-mebi-items", "N", "hint: there are N times 2^20 work-items or more",
     FALX_DOES(given.read(hints_of(into).least_mebi_items))},

    {"plan", "WORDS", "plan: as for FALX_PLAN",
     FALX_DOES(plan_of(into) = jit::parse_plan(given.name(), given.text()))},
    {"plain", "", "plan: the plain one, unless more options follow", FALX_DOES(plan_of(into))},
    {"coarsen", "SCHEME:FACTOR", "plan: adjacent, strided, rows, groups or items; 2, 4 or 8",
     set_coarsening},
    {"lanes", "N", "plan: the work-items that a CPU runs at once",
     FALX_DOES(given.read_power_of_two(plan_of(into).lanes))},
    {"lanes-span-rows", "", "plan: they follow the linear local id",
     FALX_DOES(plan_of(into).lanes_span_rows = true)},
    {"unroll", "N", "plan: for innermost loops", FALX_DOES(given.read(plan_of(into).unrolling))},
    {"registers", "N", "plan: the most for a thread",
     FALX_DOES(given.read(plan_of(into).register_limit))},
    {"block", "X[,Y[,Z]]", "plan: a range kernel's block",
     FALX_DOES(given.read_sizes(plan_of(into).block))},
    {"group-band", "ROWS", "plan: groups start by columns, in bands",
     FALX_DOES(given.read(plan_of(into).group_band))},

    {"static-local-bytes", "BYTES", "trait: what the group's variables take",
     FALX_DOES(given.read(into.experiment.traits.static_local_bytes))},
};

#undef FALX_DOES

} // namespace

std::span<const choice> choices() { return all_choices; }

void apply(const choice& option, std::string_view value, setup& into) {
  option.apply(into, argument(option, value));
}

} // namespace falx::opt
