// OpenCL's header, and the answers of its clGet*Info functions. One that the driver does not know
// is zero or empty.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_ext.h>

#include <string>
#include <vector>

namespace falx::opencl {

template <class Answer, class Function, class... Question>
Answer ask(Function function, Question... question) {
  Answer answer{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): an answer may be a handle
  return function(question..., sizeof(Answer), &answer, nullptr) == CL_SUCCESS ? answer : Answer{};
}

template <class Element, class Function, class... Question>
std::vector<Element> ask_list(Function function, Question... question) {
  std::size_t size = 0;
  if (function(question..., 0, nullptr, &size) != CL_SUCCESS) return {};
  std::vector<Element> answer(size / sizeof(Element)); // NOLINT(bugprone-sizeof-expression)
  if (function(question..., size, answer.data(), nullptr) != CL_SUCCESS) return {};
  return answer;
}

template <class Function, class... Question>
std::string ask_text(Function function, Question... question) {
  const std::vector<char> text = ask_list<char>(function, question...);
  return text.empty() ? "" : text.data();
}

} // namespace falx::opencl
