// Discrete Fourier transforms in one to three dimensions.
#pragma once

#include <mkl_dfti.h>
#include <oneapi/mkl/detail/arrays.hpp>

#include <optional>

namespace oneapi::mkl::dft {

enum class precision { SINGLE, DOUBLE };
enum class domain { REAL, COMPLEX };

enum class config_param {
  FORWARD_DOMAIN,
  DIMENSION,
  LENGTHS,
  PRECISION,
  FORWARD_SCALE,
  BACKWARD_SCALE,
  NUMBER_OF_TRANSFORMS,
  COMPLEX_STORAGE,
  CONJUGATE_EVEN_STORAGE,
  PLACEMENT,
  INPUT_STRIDES,
  OUTPUT_STRIDES,
  FWD_STRIDES,
  BWD_STRIDES,
  FWD_DISTANCE,
  BWD_DISTANCE,
  WORKSPACE,
  WORKSPACE_PLACEMENT,
  WORKSPACE_BYTES,
  WORKSPACE_ESTIMATE_BYTES,
  WORKSPACE_EXTERNAL_BYTES,
  COMMIT_STATUS,
  DESTROY_INPUT,
  THREAD_LIMIT
};

enum class config_value {
  COMMITTED,
  UNCOMMITTED,
  REAL_REAL,
  ALLOW,
  AVOID,
  WORKSPACE_AUTOMATIC,
  WORKSPACE_INTERNAL = WORKSPACE_AUTOMATIC,
  WORKSPACE_EXTERNAL,
  COMPLEX_COMPLEX = DFTI_COMPLEX_COMPLEX,
  INPLACE = DFTI_INPLACE,
  NOT_INPLACE = DFTI_NOT_INPLACE
};

/// A change takes effect at the next commit. The libraries keep their own workspace.
template <precision Precision, domain Domain> class descriptor {
  using real = std::conditional_t<Precision == precision::DOUBLE, double, float>;
  using integers = std::vector<std::int64_t>;
  static constexpr bool is_real = Domain == domain::REAL;

public:
  descriptor(std::int64_t length) : descriptor(integers{length}) {}
  descriptor(integers lengths) : lengths_(std::move(lengths)) {
    if (lengths_.empty() || lengths_.size() > 3)
      refuse<unimplemented>("it takes one to three lengths");
    for (const std::int64_t each : lengths_)
      if (each < 1 || each > INT32_MAX) refuse("a length must be from 1 to 2^31 - 1");
    const std::int64_t kept = is_real ? lengths_.back() / 2 + 1 : lengths_.back();
    sides_[0].strides = dense(is_real ? 2 * kept : kept);
    sides_[1].strides = dense(kept);
  }

  template <class Value> void set_value(config_param which, const Value& value) {
    is_committed_ = false;
    if constexpr (std::is_arithmetic_v<Value> || std::is_enum_v<Value>)
      set_number(which, static_cast<double>(value));
    else if constexpr (std::is_same_v<Value, integers>)
      set_strides(which, value);
    else
      set_strides(which, integers(&value[0], &value[0] + lengths_.size() + 1));
  }

  template <class Value> void get_value(config_param which, Value* value) const {
    const integers* const list = which == config_param::LENGTHS       ? &lengths_
                                 : which == config_param::FWD_STRIDES ? &sides_[0].strides
                                 : which == config_param::BWD_STRIDES ? &sides_[1].strides
                                                                      : nullptr;
    if constexpr (std::is_same_v<Value, integers>) {
      if (!list) refuse("this parameter is no list");
      *value = *list;
    } else if (list) {
      for (const std::int64_t each : *list) *value++ = static_cast<Value>(each);
    } else if constexpr (std::is_enum_v<Value>) {
      *value = static_cast<Value>(static_cast<int>(number(which)));
    } else {
      *value = static_cast<Value>(number(which));
    }
  }

  template <class Memory> void set_workspace(Memory&&) {}

  void commit(sycl::queue& queue) {
    falx::maths::require(falx::maths::library_kind::fft, queue, "dft", "commit");
    if (batch_ > 1 && (sides_[0].distance == 0 || sides_[1].distance == 0))
      refuse("several transforms need FWD_DISTANCE and BWD_DISTANCE");
    for (const bool is_forward : {true, false}) {
      direction& way = ways_[!is_forward];
      way.shape = {Precision == precision::DOUBLE,
                   is_real,
                   is_forward,
                   int(lengths_.size()),
                   {},
                   batch_,
                   layout_of(sides_[!is_forward], input_strides_),
                   layout_of(sides_[is_forward], output_strides_)};
      std::copy(lengths_.begin(), lengths_.end(), way.shape.lengths);
      way.plan = falx::maths::plan_dft(queue.get_backend(), sycl::detail::sized(way.shape));
    }
    queue_ = queue;
    is_committed_ = true;
  }

  /// For compute_forward and compute_backward. Call it unqualified.
  template <class From, class To>
  friend sycl::event run_transform(descriptor& self, bool is_forward, bool is_in_place, From& from,
                                   To& to, const falx::maths::events& earlier) {
    using falx::maths::binder_of;
    static_assert(std::is_same_v<falx::maths::real_of<falx::maths::element_of<From>>, real> &&
                      std::is_same_v<falx::maths::real_of<falx::maths::element_of<To>>, real>,
                  "the data have another precision than the descriptor");
    if (!self.is_committed_) refuse("it is not committed");
    if (is_in_place != self.is_in_place_) refuse("its PLACEMENT is for another number of arrays");
    const direction& way = self.ways_[!is_forward];
    if (!way.plan)
      refuse<unimplemented>("on this device each stride must be a positive multiple of the next");
    const sycl::event done = falx::maths::submit_call(
        *self.queue_, is_forward ? "dft forward" : "dft backward",
        {binder_of<sycl::access_mode::read>(from), binder_of<sycl::access_mode::read_write>(to)},
        earlier,
        [plan = way.plan](const sycl::interop_handle& native, const std::vector<void*>& data) {
          plan->run(native, data[0], data[1]);
        });
    return way.scale == 1 ? done : self.scale(way, to, done);
  }

private:
  struct side {
    integers strides;
    std::int64_t distance = 0;
  };
  struct direction {
    falx::maths::transform shape{};
    sycl::detail::ref<falx::maths::dft_plan> plan;
    double scale = 1;
  };

  template <class Exception = invalid_argument> [[noreturn]] static void refuse(const char* cause) {
    throw Exception("dft", "descriptor", cause);
  }

  integers dense(std::int64_t row) const {
    integers strides(lengths_.size() + 1);
    std::int64_t step = 1;
    for (std::size_t d = lengths_.size(); d > 0; --d) {
      strides[d] = step;
      step *= d == lengths_.size() ? row : lengths_[d - 1];
    }
    return strides;
  }

  static falx::maths::dft_layout layout_of(const side& own, const integers& instead) {
    falx::maths::dft_layout layout{{}, own.distance};
    const integers& strides = instead.empty() ? own.strides : instead;
    std::copy(strides.begin(), strides.end(), layout.strides);
    return layout;
  }

  void set_strides(config_param which, const integers& strides) {
    if (strides.size() != lengths_.size() + 1)
      refuse("strides are an offset, then one for each dimension");
    switch (which) {
    case config_param::FWD_STRIDES: sides_[0].strides = strides; return;
    case config_param::BWD_STRIDES: sides_[1].strides = strides; return;
    case config_param::INPUT_STRIDES: input_strides_ = strides; return;
    case config_param::OUTPUT_STRIDES: output_strides_ = strides; return;
    default: refuse("this parameter takes no list");
    }
  }

  void set_number(config_param which, double value) {
    const auto whole = static_cast<std::int64_t>(value);
    switch (which) {
    case config_param::FORWARD_SCALE: ways_[0].scale = value; return;
    case config_param::BACKWARD_SCALE: ways_[1].scale = value; return;
    case config_param::FWD_DISTANCE: sides_[0].distance = whole; return;
    case config_param::BWD_DISTANCE: sides_[1].distance = whole; return;
    case config_param::PLACEMENT: is_in_place_ = whole == DFTI_INPLACE; return;
    case config_param::NUMBER_OF_TRANSFORMS:
      if (whole < 1 || whole > INT32_MAX) refuse("NUMBER_OF_TRANSFORMS must be from 1 to 2^31 - 1");
      batch_ = whole;
      return;
    case config_param::COMPLEX_STORAGE:
    case config_param::CONJUGATE_EVEN_STORAGE:
      if (whole != DFTI_COMPLEX_COMPLEX)
        refuse<unimplemented>("the only storage is COMPLEX_COMPLEX");
      return;
    case config_param::WORKSPACE:
    case config_param::WORKSPACE_PLACEMENT:
    case config_param::DESTROY_INPUT:
    case config_param::THREAD_LIMIT: return;
    default: refuse("this parameter cannot be set to a number");
    }
  }

  double number(config_param which) const {
    switch (which) {
    case config_param::FORWARD_DOMAIN: return int(Domain);
    case config_param::PRECISION: return int(Precision);
    case config_param::DIMENSION: return double(lengths_.size());
    case config_param::FORWARD_SCALE: return ways_[0].scale;
    case config_param::BACKWARD_SCALE: return ways_[1].scale;
    case config_param::FWD_DISTANCE: return double(sides_[0].distance);
    case config_param::BWD_DISTANCE: return double(sides_[1].distance);
    case config_param::NUMBER_OF_TRANSFORMS: return double(batch_);
    case config_param::PLACEMENT: return is_in_place_ ? DFTI_INPLACE : DFTI_NOT_INPLACE;
    case config_param::COMMIT_STATUS:
      return int(is_committed_ ? config_value::COMMITTED : config_value::UNCOMMITTED);
    case config_param::COMPLEX_STORAGE:
    case config_param::CONJUGATE_EVEN_STORAGE: return DFTI_COMPLEX_COMPLEX;
    case config_param::WORKSPACE_BYTES:
    case config_param::WORKSPACE_ESTIMATE_BYTES:
    case config_param::WORKSPACE_EXTERNAL_BYTES: return 0;
    default: refuse<unimplemented>("this parameter cannot be read");
    }
  }

  template <class To> sycl::event scale(const direction& way, To& to, const sycl::event& done) {
    falx::maths::transform shape = way.shape;
    if (is_real && shape.is_forward)
      shape.lengths[shape.rank - 1] = shape.lengths[shape.rank - 1] / 2 + 1;
    std::size_t count = shape.batch;
    for (int d = 0; d < shape.rank; ++d) count *= shape.lengths[d];
    const int parts = is_real && !shape.is_forward ? 1 : 2;
    return queue_->submit([&](sycl::handler& group) {
      group.depends_on(done);
      group.parallel_for(count, [=, view = falx::maths::kernel_view(to, group),
                                 factor = real(way.scale)](std::size_t rest) {
        std::int64_t place = shape.to.strides[0];
        for (int d = shape.rank; d-- > 0; rest /= shape.lengths[d])
          place += std::int64_t(rest % shape.lengths[d]) * shape.to.strides[d + 1];
        place += std::int64_t(rest) * shape.to.distance;
        for (int part = 0; part < parts; ++part)
          reinterpret_cast<real*>(&view[0])[place * parts + part] *= factor;
      });
    });
  }

  integers lengths_;
  /// Both have the forward one first.
  side sides_[2];
  direction ways_[2];
  integers input_strides_;
  integers output_strides_;
  std::int64_t batch_ = 1;
  bool is_in_place_ = true;
  bool is_committed_ = false;
  std::optional<sycl::queue> queue_;
};

// Programs may name the element types, so each kind of memory has its own overloads.
#define FALX_COMPUTE(name, is_forward, Memory)                                                     \
  template <class Descriptor, class T>                                                             \
  sycl::event name(Descriptor& plan, Memory(T) data, const falx::maths::events& earlier = {}) {    \
    return run_transform(plan, is_forward, true, data, data, earlier);                             \
  }                                                                                                \
  template <class Descriptor, class From, class To>                                                \
  sycl::event name(Descriptor& plan, Memory(From) from, Memory(To) to,                             \
                   const falx::maths::events& earlier = {}) {                                      \
    return run_transform(plan, is_forward, false, from, to, earlier);                              \
  }
#define FALX_USM(T) T*
#define FALX_BUFFER(T) sycl::buffer<T, 1>&
FALX_COMPUTE(compute_forward, true, FALX_USM)
FALX_COMPUTE(compute_forward, true, FALX_BUFFER)
FALX_COMPUTE(compute_backward, false, FALX_USM)
FALX_COMPUTE(compute_backward, false, FALX_BUFFER)
#undef FALX_BUFFER
#undef FALX_USM
#undef FALX_COMPUTE

} // namespace oneapi::mkl::dft
