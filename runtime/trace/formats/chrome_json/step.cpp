#include "runtime/trace/formats/chrome_json/step.h"

#include "runtime/trace/formats/records/packing.h"

namespace dtq::chrome {

void Step::pack(ByteBuffer& out) const {
  records::pack(head, out);
  for (const std::string_view text : {id, tree, values}) {
    records::pack_text(text, out);
  }
  out.append(closing_values);
}

Step Step::unpack(std::string_view bytes) {
  Step step = {records::unpack<Head>(bytes)};
  for (std::string_view* text : {&step.id, &step.tree, &step.values}) {
    *text = records::unpack_text(bytes);
  }
  step.closing_values = bytes;
  return step;
}

}  // namespace dtq::chrome
