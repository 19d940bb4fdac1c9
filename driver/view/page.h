// `dtq view`: one HTML file with its code, its plotting library and its data.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driver/view/comparison.h"
#include "driver/view/script_digest.h"
#include "driver/view/trace_digest.h"

namespace dtq::view {

// The bytes of slices that a page is first tried with, and the size that it never passes.
inline constexpr std::size_t slice_budget = std::size_t{24} << 20;
inline constexpr std::size_t largest_page = 19'000'000;

struct PageMessage {
  Severity severity;
  std::string text;

  bool operator==(const PageMessage&) const = default;
};

struct PageContent {
  std::string title;
  TraceDigest& trace;
  // Null if there is none.
  const ScriptDigest* script = nullptr;
  // All that the user was told on the way.
  std::vector<PageMessage> messages = {};
  // Null unless there is an older trace.
  const Comparison* comparison = nullptr;
};

// Thins the content further if it must. Throws Error.
std::string make_page(const PageContent& content, std::size_t size_limit = largest_page);

struct PageFile {
  std::string_view name;
  std::string_view text;
};

// Those of page/, and Chart.js as `chart.min.js` and `chart.copyright`.
std::span<const PageFile> page_files();

}  // namespace dtq::view
