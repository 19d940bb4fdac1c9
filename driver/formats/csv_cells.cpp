#include "driver/formats/csv_cells.h"

#include "driver/formats/folded_writer.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/engine/output/plain_values.h"

namespace dtq {
namespace {

// Spreadsheets pass over leading blanks, and some take the full-width forms of the signs too.
bool may_be_formula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  for (const std::string_view sign :
       {"=", "+", "-", "@", "\t", "\n", "'", "\uff1d", "\uff0b", "\uff0d", "\uff20"}) {
    if (text.starts_with(sign)) {
      return true;
    }
  }
  return false;
}

}  // namespace

void append_csv_text(std::string& out, std::string_view text) {
  const std::string shown = visible(text, Layout::kept);
  const bool is_guarded = may_be_formula(shown);
  // Where the decimal mark is a comma, a spreadsheet splits at `;`.
  if (!is_guarded && shown.find_first_of(",;\"\n\t") == std::string::npos) {
    out += shown;
    return;
  }
  out += is_guarded ? "\"'" : "\"";
  for (const char next : shown) {
    out.append(next == '"' ? 2 : 1, next);
  }
  out += '"';
}

void append_csv_value(std::string& out, const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    append_csv_text(out, *text);
  } else if (std::holds_alternative<Stack>(value)) {
    append_csv_text(out, folded({&value, 1}, Offsets::kept));
  } else {
    out += describe(value);
  }
}

}  // namespace dtq
