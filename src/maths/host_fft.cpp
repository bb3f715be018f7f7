// Eigen transforms one line at a time. This deals the lines out to it.
#include "maths/host_fft.hpp"

#include <unsupported/Eigen/FFT>

namespace falx::maths {
namespace {

template <class Real> class host_transform {
  using complex = std::complex<Real>;

public:
  explicit host_transform(const transform& shape)
      : shape_(shape), last_(shape.lengths[shape.rank - 1]),
        kept_(shape.is_real ? last_ / 2 + 1 : last_) {
    for (int d = 0; d + 1 < shape.rank; ++d) rows_ *= shape.lengths[d];
    dense_.resize(rows_ * kept_);
  }

  void run(const Real* from, Real* to, std::int64_t problem, Real scale) {
    const auto place = [&](const dft_layout& layout, std::int64_t row, std::int64_t column) {
      std::int64_t at =
          layout.strides[0] + problem * layout.distance + column * layout.strides[shape_.rank];
      for (int d = shape_.rank - 1; d-- > 0; row /= shape_.lengths[d])
        at += row % shape_.lengths[d] * layout.strides[d + 1];
      return at;
    };
    const bool reads_reals = shape_.is_real && shape_.is_forward;
    const bool writes_reals = shape_.is_real && !shape_.is_forward;
    for (std::int64_t row = 0; row < rows_; ++row) {
      const std::int64_t start = place(shape_.from, row, 0);
      line_.resize(reads_reals ? last_ : kept_);
      for (std::int64_t at = start; complex& each : line_) {
        each = reads_reals ? complex(from[at]) : complex(from[2 * at], from[2 * at + 1]);
        at += shape_.from.strides[shape_.rank];
      }
      if (!writes_reals) transform_line();
      std::copy_n(line_.begin(), kept_, &dense_[row * kept_]);
    }
    transform_columns();
    for (std::int64_t row = 0; row < rows_; ++row) {
      line_.assign(&dense_[row * kept_], &dense_[row * kept_] + kept_);
      if (writes_reals) {
        for (std::int64_t column = kept_; column < last_; ++column)
          line_.push_back(std::conj(line_[last_ - column]));
        transform_line();
      }
      for (std::int64_t at = place(shape_.to, row, 0); const complex& each : line_) {
        to[writes_reals ? at : 2 * at] = scale * each.real();
        if (!writes_reals) to[2 * at + 1] = scale * each.imag();
        at += shape_.to.strides[shape_.rank];
      }
    }
  }

private:
  void transform_line() {
    // It keeps the factors of each length.
    thread_local Eigen::FFT<Real> library({}, Eigen::FFT<Real>::Unscaled);
    if (line_.size() == 1) return;
    result_.resize(line_.size());
    if (shape_.is_forward)
      library.fwd(result_.data(), line_.data(), std::ssize(line_));
    else
      library.inv(result_.data(), line_.data(), std::ssize(line_));
    line_.swap(result_);
  }

  void transform_columns() {
    std::int64_t step = kept_;
    for (int d = shape_.rank - 1; d-- > 0; step *= shape_.lengths[d]) {
      const std::int64_t length = shape_.lengths[d];
      line_.resize(length);
      for (std::int64_t block = 0; block < std::ssize(dense_); block += step * length)
        for (std::int64_t start = block; start < block + step; ++start) {
          for (std::int64_t i = 0; i < length; ++i) line_[i] = dense_[start + i * step];
          transform_line();
          for (std::int64_t i = 0; i < length; ++i) dense_[start + i * step] = line_[i];
        }
    }
  }

  const transform& shape_;
  std::int64_t last_;
  /// The other half of a real array's spectrum mirrors this one.
  std::int64_t kept_;
  std::int64_t rows_ = 1;
  std::vector<complex> dense_;
  std::vector<complex> line_;
  std::vector<complex> result_;
};

template <class Real>
void transform_each(const transform& shape, const void* from, void* to, double scale) {
  host_transform<Real> one(shape);
  for (std::int64_t problem = 0; problem < shape.batch; ++problem)
    one.run(static_cast<const Real*>(from), static_cast<Real*>(to), problem, Real(scale));
}

} // namespace

void transform_on_host(const transform& shape, const void* from, void* to, double scale) {
  (shape.is_double ? transform_each<double> : transform_each<float>)(shape, from, to, scale);
}

} // namespace falx::maths
