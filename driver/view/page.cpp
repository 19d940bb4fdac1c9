// Nothing from a trace is ever written as HTML: the data is JSON, compressed and in base64, and the
// page's code shows it through text nodes and canvases.
#include "driver/view/page.h"

#include <boost/algorithm/string/replace.hpp>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>

#include "driver/view/shown_text.h"
#include "runtime/base/error.h"
#include "runtime/base/output/visible_text.h"

namespace dtq::view {
namespace {

constexpr std::size_t most_messages = 200;
constexpr std::size_t longest_message = 2'000;

std::string base64(std::string_view bytes) {
  using namespace boost::archive::iterators;
  using Digits = base64_from_binary<transform_width<const char*, 6, 8>>;
  std::string text(Digits(bytes.data()), Digits(bytes.data() + bytes.size()));
  return text.append((3 - (bytes.size() % 3)) % 3, '=');
}

// In zlib's format, which browsers call `deflate`.
std::string compressed(std::string_view text) {
  constexpr int level = 3;
  uLongf size = compressBound(text.size());
  // Most of this is never touched, and so takes no memory.
  const auto bytes = std::make_unique_for_overwrite<char[]>(size);
  if (compress2(reinterpret_cast<Bytef*>(bytes.get()), &size,
                reinterpret_cast<const Bytef*>(text.data()), text.size(), level) != Z_OK) {
    throw std::bad_alloc();  // the buffer is large enough, so nothing else can fail
  }
  return {bytes.get(), size};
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
  Json json(imports);
  json.begin();
  for (const PageFile& file : page_files()) {
    if (file.name.ends_with(".js") && file.name != "chart.min.js") {
      json.add({{file.name, script_address(file.text)}});
    }
  }
  json.end();
  return fmt::format(R"({{"imports":{}}})", imports);
}

std::string style_sheets() {
  std::string text(file_text("page.css"));
  for (const PageFile& file : page_files()) {
    text += file.name.ends_with(".css") && file.name != "page.css" ? file.text : "";
  }
  return text;
}

std::string escaped_html(std::string_view text) {
  return boost::replace_all_copy(boost::replace_all_copy(std::string(text), "&", "&#38;"), "<",
                                 "&#60;");
}

std::string fill_template(const std::string& data) {
  const std::array<std::pair<std::string_view, std::string>, 5> parts = {{
      {"{{style}}", style_sheets()},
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
void write_messages(Json& json, const std::vector<PageMessage>& messages) {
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
  json.write(json.each(shown, [&](const PageMessage& message) {
    std::string text = visible(message.text, Layout::kept);
    cut_short(text, longest_message);
    json.object({{"grave", message.severity != Severity::note}, {"text", text}});
  }));
}

// As `PageData` in page/data.d.ts.
std::string page_json(const PageContent& content, std::size_t budget) {
  // A string that grows takes twice its size while it moves.
  std::string out;
  out.reserve(2 * budget);
  Json json(out);
  const auto script = [&] { content.script->write_json(json, content.trace.origin(), budget / 3); };
  const auto comparison = [&] { content.comparison->write_json(json, budget); };
  json.object({{"title", shown_name(content.title)},
               {"messages", [&] { write_messages(json, content.messages); }},
               {"trace", [&] { content.trace.write_json(json, budget); }},
               {"script", script, content.script != nullptr},
               {"comparison", comparison, content.comparison != nullptr}});
  return out;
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
