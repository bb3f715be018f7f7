// SYCL's common reference semantics, written once: a public object is a counted pointer to an
// object of the runtime. Kernels copy such pointers without counting.
#pragma once

#include <sycl/detail/builtins.hpp>
#include <sycl/detail/export.hpp>

#include <cstddef>

namespace sycl::detail {

/// The base of whatever a handle points to. It starts with no references.
class FALX_API shared_object {
public:
  shared_object(const shared_object&) = delete;
  shared_object& operator=(const shared_object&) = delete;

  void retain() noexcept { __atomic_fetch_add(&references_, 1, __ATOMIC_RELAXED); }
  void release() noexcept {
    if (__atomic_sub_fetch(&references_, 1, __ATOMIC_ACQ_REL) == 0) destroy();
  }
  /// For a cache that holds no reference itself: fails once the last one has gone.
  bool try_retain() noexcept;

protected:
  shared_object() = default;
  virtual ~shared_object();
  /// Called when the last reference has gone. It deletes the object, unless overridden.
  virtual void destroy() noexcept;

private:
  std::size_t references_ = 0;
};

/// A counted pointer. `T` derives from shared_object, and must be complete only where a ref is
/// made from a plain pointer or dereferenced.
template <class T> class ref {
public:
  ref() = default;
  ref(std::nullptr_t) noexcept {}
  ref(T* object) noexcept : object_(object) { retain(); }
  ref(const ref& other) noexcept : object_(other.object_) { retain(); }
  ref(ref&& other) noexcept : object_(other.object_) { other.object_ = nullptr; }
  ref& operator=(ref other) noexcept {
    swap(other);
    return *this;
  }
  ~ref() {
    if (!__falx_is_device() && object_) object_->release();
  }

  void swap(ref& other) noexcept {
    shared_object* const mine = object_;
    object_ = other.object_;
    other.object_ = mine;
  }

  T* get() const noexcept { return static_cast<T*>(object_); }
  T& operator*() const noexcept { return *get(); }
  T* operator->() const noexcept { return get(); }
  explicit operator bool() const noexcept { return object_ != nullptr; }
  std::size_t hash() const noexcept { return reinterpret_cast<std::size_t>(object_); }

  friend bool operator==(const ref& a, const ref& b) noexcept { return a.object_ == b.object_; }
  friend bool operator!=(const ref& a, const ref& b) noexcept { return a.object_ != b.object_; }

private:
  void retain() const noexcept {
    if (!__falx_is_device() && object_) object_->retain();
  }

  shared_object* object_ = nullptr;
};

template <class T, class... Arguments> ref<T> make_ref(Arguments&&... arguments) {
  return ref<T>(new T(static_cast<Arguments&&>(arguments)...));
}

/// Selects the constructor that wraps an object of the runtime.
struct from_impl_t {};
inline constexpr from_impl_t from_impl{};

/// The base of a public class `Derived`, which takes over its constructor with `using`.
template <class Derived, class Impl> class handle {
public:
  handle(from_impl_t, ref<Impl> impl) noexcept : impl_(static_cast<ref<Impl>&&>(impl)) {}

  friend bool operator==(const Derived& a, const Derived& b) noexcept { return same(a, b); }
  friend bool operator!=(const Derived& a, const Derived& b) noexcept { return !same(a, b); }

  /// How the runtime reaches the object behind a handle. Call it unqualified.
  friend const ref<Impl>& impl_of(const handle& object) noexcept { return object.impl_; }

protected:
  handle() = default;

  ref<Impl> impl_;

private:
  static bool same(const handle& a, const handle& b) noexcept { return a.impl_ == b.impl_; }
};

/// The base of std::hash for a handle.
template <class Handle> struct handle_hash {
  std::size_t operator()(const Handle& object) const noexcept { return impl_of(object).hash(); }
};

} // namespace sycl::detail
