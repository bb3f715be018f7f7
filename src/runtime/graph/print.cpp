#include "runtime/graph/print.hpp"

#include "support/json.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <sstream>

namespace falx::runtime {
namespace {

/// A quoted label that Graphviz shows as it is, line by line.
std::string quoted(std::string_view text) {
  std::string out = "\"";
  for (const char letter : as_utf8(text)) {
    if (letter == '\n')
      out += "\\n";
    else if (letter == '&')
      out += "&amp;";
    else if (letter == '"' || letter == '\\')
      out.append(1, '\\').append(1, letter);
    else
      out += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
  }
  return out + '"';
}

void describe_details(std::ostream& out, const action& what) {
  const auto describe_rows = [&](const std::pmr::vector<rows>& pieces) {
    if (pieces.empty()) return;
    out << '\n' << bytes_of(pieces) << " bytes to " << pieces.front().to;
    if (pieces.front().from) out << " from " << pieces.front().from;
  };
  if (const auto* copy = std::get_if<copy_action>(&what)) describe_rows(copy->pieces);
  if (const auto* fill = std::get_if<fill_action>(&what)) describe_rows(fill->pieces);
  if (const auto* hint = std::get_if<hint_action>(&what))
    out << '\n' << hint->bytes << " bytes at " << hint->address;
  const auto* kernel = std::get_if<kernel_action>(&what);
  if (!kernel) return;

  const image::contents& contents = *kernel->contents;
  out << "\nsymbol " << contents.id_name << "\nrange";
  for (int axis = contents.dimensions - 1; axis >= 0; --axis)
    out << ' ' << kernel->launch.global_size[axis];
  for (const image::field& field : contents.fields) {
    if (field.capture < 0) continue;
    std::uint64_t bits = 0;
    std::memcpy(&bits, &kernel->closure[field.offset],
                std::min<std::size_t>(field.size, sizeof bits));
    out << "\nargument " << field.capture << ": 0x" << std::hex << bits << std::dec;
  }
}

/// What a profiled submission says about the graph's own nodes.
class run_report {
public:
  explicit run_report(const graph_impl& graph) {
    ref<graph_timing> run;
    {
      const std::lock_guard lock(graph.family->mutex);
      run = graph.family->last_timed_run;
    }
    if (!run || !run->end.resolved()) return;
    run->end.wait();
    const layout& shape = *run->shape;
    for (const step_index each : shape.own_steps) {
      const auto [start, end] = run->interval_of(each);
      durations_.push_back(end - start);
    }
    trace_critical_path(*run);
  }

  std::optional<std::uint64_t> nanoseconds(const node_impl& node) const {
    return node.index < durations_.size() ? std::optional(durations_[node.index]) : std::nullopt;
  }
  /// The node's place on the path whose nodes took longest together, from 1; or 0.
  std::size_t critical_place(const node_impl& node) const {
    return node.index < places_.size() ? places_[node.index] : 0;
  }

private:
  void trace_critical_path(const graph_timing& run) {
    const layout& shape = *run.shape;
    std::vector<step_index> order = shape.own_steps;
    std::ranges::sort(order);
    std::vector<std::uint64_t> longest(shape.steps.size());
    const auto slowest = [&](const std::vector<step_index>& among) {
      return std::ranges::max(among, {},
                              [&](step_index each) { return std::pair(longest[each], each); });
    };
    const auto before = [&](step_index each) -> const auto& {
      return shape.steps[shape.steps[each].first].earlier;
    };
    for (const step_index each : order)
      longest[each] = durations_[shape.steps[each].origin->index] +
                      (before(each).empty() ? 0 : longest[slowest(before(each))]);

    places_.resize(order.size());
    std::size_t place = order.size();
    for (const std::vector<step_index>* among = &order; !among->empty();) {
      const step_index next = slowest(*among);
      places_[shape.steps[next].origin->index] = place--;
      among = &before(next);
    }
  }

  std::vector<std::uint64_t> durations_;
  std::vector<std::size_t> places_;
};

} // namespace

void write_graphviz(const graph_impl& graph, const std::string& path, bool verbose) {
  if (!path.ends_with(".dot"))
    fail(errc::invalid, "print_graph writes Graphviz, so the path must end in .dot: ", path);
  const run_report run(graph);
  constexpr const char* highlight = "color=red penwidth=2";
  std::ofstream file(path);
  file << "digraph dot {\n  node [shape=box];\n";

  const std::lock_guard lock(graph_mutex());
  for (const node_impl* node : graph.nodes()) {
    const recipe& command = node->current();
    std::ostringstream label;
    label << node->index << ": " << name_of(command.type);
    if (command.type == node_type::kernel) label << '\n' << name_of(command.what);
    if (verbose) describe_details(label, command.what);
    if (const auto took = run.nanoseconds(*node))
      label << '\n' << std::fixed << std::setprecision(3) << *took / 1e3 << " us";

    const std::size_t place = run.critical_place(*node);
    file << "  n" << node->index << " [label=" << runtime::quoted(label.view())
         << (place != 0 ? concat(" ", highlight) : "") << "];\n";
    for (const node_impl* earlier : node->predecessors) {
      const bool critical = place > 1 && run.critical_place(*earlier) == place - 1;
      file << "  n" << earlier->index << " -> n" << node->index
           << (critical ? concat(" [", highlight, "]") : "") << ";\n";
    }
  }
  file << "}\n";
  file.close();
  if (!file) fail(errc::invalid, "print_graph cannot write ", path, ": ", std::strerror(errno));
}

} // namespace falx::runtime
