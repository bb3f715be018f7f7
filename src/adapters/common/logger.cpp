#include "adapters/common/logger.hpp"

#include "adapters/common/backend.hpp"
#include "support/log.hpp"

#include <mutex>

namespace falx::adapter {
namespace {

struct listener {
  ur_logger_callback_t callback = nullptr;
  void* data = nullptr;
  ur_logger_level_t level = UR_LOGGER_LEVEL_QUIET;
};

constinit std::mutex listener_mutex;
constinit listener current;

} // namespace

void set_log_callback(ur_logger_callback_t callback, void* data, ur_logger_level_t level) {
  const std::lock_guard lock(listener_mutex);
  current = {callback, data, level};
}

void set_log_level(ur_logger_level_t level) {
  const std::lock_guard lock(listener_mutex);
  current.level = level;
}

void log_line(ur_logger_level_t level, const std::string& line) {
  log::note(log::topic::adapter, line);
  std::unique_lock lock(listener_mutex);
  const listener to = current;
  lock.unlock();
  if (to.callback && level >= to.level) to.callback(level, line.c_str(), to.data);
}

} // namespace falx::adapter
