// Nothing from a trace is ever written as HTML: the data is JSON, compressed and in base64, and the
// page's code shows it through text nodes and canvases.
#include "driver/view/page.h"

#include <zlib.h>

#include <algorithm>
#include <array>

#include "driver/view/json_list.h"
#include "driver/view/page_files.h"
#include "driver/view/shown_text.h"
#include "runtime/base/error.h"
#include "runtime/base/output/json_text.h"
#include "runtime/base/output/visible_text.h"

namespace dtq::view {
namespace {

constexpr std::size_t most_messages = 200;
constexpr std::size_t longest_message = 2'000;

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (; !bytes.empty(); bytes.remove_prefix(std::min<std::size_t>(3, bytes.size()))) {
    std::uint32_t group = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      group = (group << 8) | (i < bytes.size() ? static_cast<unsigned char>(bytes[i]) : 0U);
    }
    for (std::size_t i = 0; i < 4; ++i) {
      text += i <= bytes.size() ? digits[(group >> (18 - (6 * i))) & 63] : '=';
    }
  }
  return text;
}

// In zlib's format, which browsers call `deflate`.
std::string compressed(std::string_view text) {
  constexpr int level = 3;
  uLongf size = compressBound(text.size());
  std::string bytes(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(bytes.data()), &size,
                reinterpret_cast<const Bytef*>(text.data()), text.size(), level) != Z_OK) {
    throw std::bad_alloc();  // the buffer is large enough, so nothing else can fail
  }
  bytes.resize(size);
  return bytes;
}

std::string_view file_text(std::string_view name) {
  return std::ranges::find(page_files(), name, &PageFile::name)->text;
}

std::string script_address(std::string_view text) {
  return "data:text/javascript;charset=utf-8;base64," + base64(text);
}

// The modules import one another by name, and this says where each is.
std::string import_map() {
  std::string imports;
  for (const PageFile& file : page_files()) {
    if (file.name.ends_with(".js") && file.name != "chart.min.js") {
      append(imports, R"({}"{}":"{}")", imports.empty() ? "" : ",\n", file.name,
             script_address(file.text));
    }
  }
  return fmt::format(R"({{"imports":{{{}}}}})", imports);
}

std::string escaped_html(std::string_view text) {
  std::string html;
  for (const char letter : text) {
    if (letter == '<' || letter == '&') {
      append(html, "&#{};", static_cast<int>(letter));
    } else {
      html += letter;
    }
  }
  return html;
}

std::string fill_template(const std::string& data) {
  const std::array<std::pair<std::string_view, std::string>, 5> parts = {{
      {"{{style}}", std::string(file_text("page.css"))},
      {"{{licence}}", escaped_html(file_text("chart.copyright"))},
      {"{{library}}", script_address(file_text("chart.min.js"))},
      {"{{modules}}", import_map()},
      {"{{data}}", data},
  }};
  std::string page(file_text("page.html"));
  for (const auto& [marker, text] : parts) {
    page.replace(page.find(marker), marker.size(), text);
  }
  return page;
}

// The gravest first, in case there are too many.
void append_messages(std::string& out, const std::vector<PageMessage>& messages) {
  std::vector<PageMessage> shown;
  for (const bool is_note : {false, true}) {
    std::ranges::copy_if(messages, std::back_inserter(shown), [&](const PageMessage& message) {
      return (message.severity == Severity::note) == is_note;
    });
  }
  if (shown.size() > most_messages) {
    shown.resize(most_messages);
    shown.push_back(
        {Severity::warning, fmt::format("{} further messages went only to standard error",
                                        messages.size() - most_messages)});
  }
  append_json_list(out, shown, [&](const PageMessage& message) {
    std::string text = visible(message.text, Layout::kept);
    cut_short(text, longest_message);
    append(out, R"({{"grave":{},"text":)", message.severity != Severity::note);
    append_json_name(out, text);
    out += '}';
  });
}

// As `PageData` in page/data.d.ts.
std::string page_json(const PageContent& content, std::size_t budget) {
  std::string json = R"({"title":)";
  append_json_name(json, shown_name(content.title));
  json += R"(,"messages":)";
  append_messages(json, content.messages);
  json += R"(,"trace":)";
  content.trace.append_json(json, budget);
  if (content.script != nullptr) {
    json += R"(,"script":)";
    content.script->append_json(json, content.trace.origin(), budget / 3);
  }
  return json + '}';
}

}  // namespace

std::string make_page(const PageContent& content, std::size_t size_limit) {
  constexpr std::size_t least_budget = 10'000;
  for (std::size_t budget = slice_budget; budget >= least_budget; budget /= 2) {
    std::string page = fill_template(base64(compressed(page_json(content, budget))));
    if (page.size() <= size_limit) {
      return page;
    }
  }
  throw Error("the trace's names alone do not fit on a page; choose a part with --from and --to");
}

}  // namespace dtq::view
