// This process's place among the MPI ranks of its node.
#pragma once

#include <cstdint>
#include <optional>

namespace falx {

struct local_rank {
  std::uint64_t index;
  std::optional<std::uint64_t> count; ///< Slurm does not say.
};

/// Set if FALX_DEVICE_PER_RANK is on and a launcher started the process. Throws setting_error.
std::optional<local_rank> rank_that_shares_the_node();

} // namespace falx
