#pragma once

#include <doctest/doctest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <sstream>
#include <utility>

namespace dtq::test {

// Runs a RapidCheck property with a fixed seed, so that every run tries the same cases.
template <typename Property>
void check_property(int cases, Property&& property) {
  rc::detail::TestParams parameters;
  parameters.seed = 20'08'10'03;
  parameters.maxSuccess = cases;
  rc::detail::TestListenerAdapter silent;
  const rc::detail::TestResult result = rc::detail::checkTestable(
      std::forward<Property>(property), rc::detail::TestMetadata{}, parameters, silent,
      decltype(rc::detail::Configuration::reproduce){});
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  CHECK_MESSAGE(result.is<rc::detail::SuccessResult>(), message.str());
}

}  // namespace dtq::test
