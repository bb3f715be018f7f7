#pragma once

#include "runtime/graph/graph_impl.hpp"

namespace falx::runtime {

/// Throws errc::invalid unless `path` ends in .dot and can be written. It waits for the graph's
/// last profiled submission, unless that is still held back.
void write_graphviz(const graph_impl& graph, const std::string& path, bool verbose);

} // namespace falx::runtime
