#include "adapters/common/answer.hpp"

#include "adapters/common/failure.hpp"

#include <cstring>

namespace falx::adapter {

bool answer::bytes(const void* source, std::size_t count) const {
  if (!value_ && !size_)
    throw failure(UR_RESULT_ERROR_INVALID_NULL_POINTER,
                  "a query needs a place for its value or for its size");
  if (value_ && capacity_ < count)
    throw failure(UR_RESULT_ERROR_INVALID_SIZE, "the answer takes ", count,
                  " bytes, and there is room for ", capacity_);
  if (value_ && count != 0) std::memmove(value_, source, count);
  if (size_) *size_ = count;
  return true;
}

} // namespace falx::adapter
