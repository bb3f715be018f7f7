#include "support/local_rank.hpp"

#include "support/settings.hpp"

namespace falx {

std::optional<local_rank> rank_that_shares_the_node() {
  if (!settings::flag("FALX_DEVICE_PER_RANK").value_or(false)) return std::nullopt;
  // Slurm comes last: ranks that mpirun starts inside a job inherit the job's one SLURM_LOCALID.
  constexpr struct {
    const char *index, *count;
  } launchers[] = {{"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
                   {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
                   {"SLURM_LOCALID", nullptr}};
  constexpr std::uint64_t most = 1 << 16;
  for (const auto& names : launchers)
    if (const auto index = settings::number(names.index, 0, most - 1))
      return local_rank{*index, names.count ? settings::number(names.count, *index + 1, most)
                                            : std::nullopt};
  return std::nullopt;
}

} // namespace falx
