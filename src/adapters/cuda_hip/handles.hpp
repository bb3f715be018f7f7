// The driver's own objects, which are also UR's native handles.
#pragma once

namespace falx::adapter::cuda_hip {

using context_handle = struct opaque_context*;
using stream_handle = struct opaque_stream*;
using event_handle = struct opaque_event*;
using module_handle = struct opaque_module*;
using function_handle = struct opaque_function*;
using graph_handle = struct opaque_graph*;
using node_handle = struct opaque_node*;
using executable_handle = struct opaque_executable*;

} // namespace falx::adapter::cuda_hip
