#pragma once

#include "support/error.hpp"

#include <gtest/gtest.h>

/// Expects a setting_error whose message holds `words`.
#define EXPECT_REFUSAL(statement, words)                                                           \
  try {                                                                                            \
    (void)(statement);                                                                             \
    ADD_FAILURE() << "accepted, although " << (words) << " is wrong";                              \
  } catch (const falx::setting_error& failure) {                                                   \
    EXPECT_PRED_FORMAT2(testing::IsSubstring, words, failure.what());                              \
  }
