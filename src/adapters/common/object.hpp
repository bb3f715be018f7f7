// What stands behind every UR handle.
#pragma once

#include "ur/adapter/tables.hpp"

#include <atomic>
#include <cstdint>
#include <utility>

struct ur_adapter_handle_t_ : falx::ur::handle {};
struct ur_platform_handle_t_ : falx::ur::handle {};
struct ur_device_handle_t_ : falx::ur::handle {};
struct ur_context_handle_t_ : falx::ur::handle {};
struct ur_usm_pool_handle_t_ : falx::ur::handle {};
struct ur_mem_handle_t_ : falx::ur::handle {};
struct ur_program_handle_t_ : falx::ur::handle {};
struct ur_kernel_handle_t_ : falx::ur::handle {};
struct ur_queue_handle_t_ : falx::ur::handle {};
struct ur_event_handle_t_ : falx::ur::handle {};
struct ur_exp_command_buffer_handle_t_ : falx::ur::handle {};
struct ur_exp_command_buffer_command_handle_t_ : falx::ur::handle {};

namespace falx::adapter {

/// Starts with one reference. A pointer to an object converts to its handle, and static_cast
/// converts back.
template <class Handle> class object : public Handle {
public:
  using handle_type = Handle*;

  object(const object&) = delete;
  object& operator=(const object&) = delete;
  virtual ~object() = default;

  void retain() noexcept { references_.fetch_add(1, std::memory_order_relaxed); }
  void release() noexcept {
    if (references_.fetch_sub(1, std::memory_order_acq_rel) == 1) destroy();
  }
  /// Fails once the last reference has gone.
  bool try_retain() noexcept {
    for (std::uint32_t seen = references(); seen != 0;)
      if (references_.compare_exchange_weak(seen, seen + 1)) return true;
    return false;
  }
  std::uint32_t references() const noexcept { return references_.load(std::memory_order_relaxed); }

  /// The driver's object. Where there is no driver it is the UR handle itself.
  virtual ur_native_handle_t native() {
    return reinterpret_cast<ur_native_handle_t>(static_cast<Handle*>(this));
  }

protected:
  object() = default;
  virtual void destroy() noexcept { delete this; }

private:
  std::atomic<std::uint32_t> references_{1};
};

/// Owns one reference to an object, or nothing.
template <class T> class ref {
public:
  ref() = default;
  /// Adds a reference.
  explicit ref(T* shared) noexcept : object_(shared) {
    if (object_) object_->retain();
  }
  ref(const ref& other) noexcept : ref(other.object_) {}
  ref(ref&& other) noexcept : object_(other.detach()) {}
  template <class Derived> ref(ref<Derived> other) noexcept : object_(other.detach()) {}
  ref& operator=(ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~ref() {
    if (object_) object_->release();
  }

  /// Takes over a reference that the caller holds.
  static ref adopt(T* owned) noexcept {
    ref result;
    result.object_ = owned;
    return result;
  }
  /// Hands the reference to the caller.
  T* detach() noexcept { return std::exchange(object_, nullptr); }

  T* get() const noexcept { return object_; }
  T* operator->() const noexcept { return object_; }
  T& operator*() const noexcept { return *object_; }
  explicit operator bool() const noexcept { return object_ != nullptr; }

private:
  T* object_ = nullptr;
};

template <class T, class... Arguments> ref<T> make(Arguments&&... arguments) {
  return ref<T>::adopt(new T(std::forward<Arguments>(arguments)...));
}

/// The object behind a native handle that object::native() made from the UR handle.
template <class T> ref<T> from_own_native(ur_native_handle_t native) {
  return ref<T>(static_cast<T*>(reinterpret_cast<T::handle_type>(native)));
}

} // namespace falx::adapter
