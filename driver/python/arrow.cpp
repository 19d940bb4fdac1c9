#include "driver/python/arrow.h"

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <utility>
#include <vector>

#include "runtime/base/output/visible_text.h"
#include "runtime/base/unicode.h"

namespace dtq::python {
namespace {

// One array of Arrow's columnar format.
struct Column {
  std::string name;
  std::string_view format;
  std::int64_t length = 0;
  std::int64_t null_count = 0;
  std::vector<std::uint8_t> validity = {};
  // Numbers, or the offsets of strings or of lists.
  std::vector<std::int64_t> words = {};
  std::string text = {};
  std::vector<std::shared_ptr<Column>> children = {};

  void begin_cell(bool is_valid) {
    validity.resize((length / 8) + 1);
    validity.back() |= (is_valid ? 1 : 0) << (length % 8);
    null_count += is_valid ? 0 : 1;
    ++length;
  }

  void add_text(const std::string& more) {
    text += is_utf8(more) ? more : visible(more);
    words.push_back(static_cast<std::int64_t>(text.size()));
  }
};

// For each alternative of Value. Only the two kinds of integer can share a column.
constexpr std::array<std::string_view, std::variant_size_v<Value>> formats = {"l", "L", "U", "+L",
                                                                              "g"};

void add_cell(Column& column, const std::optional<Value>& cell) {
  column.begin_cell(cell.has_value());
  if (!cell) {
    column.words.push_back(column.words.empty() ? 0 : column.words.back());
  } else if (const auto* text = std::get_if<std::string>(&*cell)) {
    column.add_text(*text);
  } else if (const auto* stack = std::get_if<Stack>(&*cell)) {
    Column& frames = *column.children[0];
    for (const std::string& frame : stack->frames) {
      frames.begin_cell(true);
      frames.add_text(frame);
    }
    column.words.push_back(frames.length);
  } else if (const auto* real = std::get_if<double>(&*cell)) {
    column.words.push_back(std::bit_cast<std::int64_t>(*real));
  } else {
    const auto* large = std::get_if<std::uint64_t>(&*cell);
    column.words.push_back(large != nullptr ? static_cast<std::int64_t>(*large)
                                            : std::get<std::int64_t>(*cell));
  }
}

std::shared_ptr<Column> make_column(std::string name, std::string_view format) {
  auto column = std::make_shared<Column>(std::move(name), format);
  if (format == "U" || format == "+L") {
    column->words = {0};
  }
  if (format == "+L") {
    column->children = {make_column("item", "U")};
  }
  return column;
}

std::shared_ptr<Column> copy_column(const TableResult& table, std::size_t place) {
  std::optional<std::size_t> type;
  for (const TableResult::Row& row : table.rows) {
    type = row[place] ? std::max(type.value_or(0), row[place]->index()) : type;
  }
  auto column = make_column(table.columns[place].name, type ? formats[*type] : "n");
  for (const TableResult::Row& row : table.rows) {
    add_cell(*column, row[place]);
  }
  return column;
}

// What an ArrowSchema or an ArrowArray points to. A consumer may move a child out, and release it
// later, so each has a share of its own column.
template <typename Exported>
struct Holdings {
  std::shared_ptr<Column> column;
  std::vector<Exported> children = {};
  std::vector<Exported*> pointers = {};
  std::array<const void*, 3> buffers = {};

  static Holdings* make(const std::shared_ptr<Column>& column,
                        Exported (*export_child)(const std::shared_ptr<Column>&)) {
    auto* holdings = new Holdings{column};
    holdings->children.reserve(column->children.size());
    for (const std::shared_ptr<Column>& child : column->children) {
      holdings->pointers.push_back(&holdings->children.emplace_back(export_child(child)));
    }
    return holdings;
  }

  static void release(Exported* exported) {
    const std::unique_ptr<Holdings> holdings(static_cast<Holdings*>(exported->private_data));
    for (Exported& child : holdings->children) {
      if (child.release != nullptr) {
        child.release(&child);
      }
    }
    exported->release = nullptr;
  }
};

ArrowSchema export_schema(const std::shared_ptr<Column>& column) {
  constexpr std::int64_t nullable = 2;
  auto* holdings = Holdings<ArrowSchema>::make(column, export_schema);
  return {.format = column->format.data(),
          .name = column->name.c_str(),
          .metadata = nullptr,
          .flags = nullable,
          .n_children = std::ssize(holdings->pointers),
          .children = holdings->pointers.data(),
          .dictionary = nullptr,
          .release = Holdings<ArrowSchema>::release,
          .private_data = holdings};
}

ArrowArray export_array(const std::shared_ptr<Column>& column) {
  auto* holdings = Holdings<ArrowArray>::make(column, export_array);
  holdings->buffers = {column->null_count > 0 ? column->validity.data() : nullptr,
                       column->words.data(), column->text.data()};
  const std::string_view format = column->format;
  return {.length = column->length,
          .null_count = column->null_count,
          .offset = 0,
          .n_buffers = format == "n"    ? 0
                       : format == "+s" ? 1
                       : format == "U"  ? 3
                                        : 2,
          .n_children = std::ssize(holdings->pointers),
          .buffers = holdings->buffers.data(),
          .children = holdings->pointers.data(),
          .dictionary = nullptr,
          .release = Holdings<ArrowArray>::release,
          .private_data = holdings};
}

struct Stream {
  std::shared_ptr<Column> batch;
  bool has_ended = false;

  static Stream& of(const ArrowArrayStream* stream) {
    return *static_cast<Stream*>(stream->private_data);
  }
};

}  // namespace

ArrowArrayStream make_arrow_stream(const TableResult& table) {
  const auto batch = std::make_shared<Column>("", "+s", std::ssize(table.rows));
  for (std::size_t place = 0; place < table.columns.size(); ++place) {
    batch->children.push_back(copy_column(table, place));
  }
  return {.get_schema =
              [](ArrowArrayStream* self, ArrowSchema* schema) {
                *schema = export_schema(Stream::of(self).batch);
                return 0;
              },
          .get_next =
              [](ArrowArrayStream* self, ArrowArray* array) {
                Stream& stream = Stream::of(self);
                *array = std::exchange(stream.has_ended, true) ? ArrowArray()
                                                               : export_array(stream.batch);
                return 0;
              },
          .get_last_error = [](ArrowArrayStream* /*self*/) -> const char* { return nullptr; },
          .release =
              [](ArrowArrayStream* self) {
                delete &Stream::of(self);
                self->release = nullptr;
              },
          .private_data = new Stream{batch}};
}

}  // namespace dtq::python
