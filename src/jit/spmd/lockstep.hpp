// How lanes that run in lockstep move through a function. After a branch that splits them, some
// wait at a later step while the others run; whatever runs next is the first step at which any may
// wait. Branches that split nothing stay branches.
#pragma once

#include "jit/spmd/divergence.hpp"

#include <set>

namespace falx::jit::spmd {

/// Steps are named by their positions in control_flow::steps().
class lockstep {
public:
  lockstep(const control_flow&, const divergence&);

  /// The step that runs after `from`, when its lanes have gone to the given steps. With none, it is
  /// where to go if `from` has no lanes.
  unsigned next(unsigned from, llvm::ArrayRef<unsigned> destinations = {}) const;

  /// It may be reached with no lane, and must be skipped then.
  bool may_be_empty(unsigned step) const { return facts_[step].may_be_empty; }
  /// Lanes may wait at it while other steps run.
  bool is_deferred(unsigned step) const { return facts_[step].deferred; }
  /// The earliest step that always has the same lanes, and dominates it. It may be itself.
  unsigned same_lanes_as(unsigned step) const { return facts_[step].source; }
  /// One past the last step that a block dominates within its loop.
  unsigned end_of_dominated(unsigned step) const;

private:
  struct facts {
    /// Where other lanes may be waiting meanwhile.
    std::set<unsigned> waiting;
    bool deferred = false;
    bool may_be_empty = false;
    unsigned source = 0;
  };

  void send(unsigned from, llvm::ArrayRef<unsigned> destinations);
  unsigned find_source(unsigned step, const divergence&) const;
  bool all_reach(const llvm::BasicBlock* from, unsigned step) const;

  const control_flow& flow_;
  std::vector<facts> facts_;
};

} // namespace falx::jit::spmd
