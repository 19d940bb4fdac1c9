#include "driver/inspect/firings.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <array>
#include <utility>

#include "driver/record/open_plan.h"
#include "runtime/base/output/output_file.h"
#include "runtime/base/output/real_text.h"
#include "runtime/base/output/visible_text.h"

namespace dtq {
namespace {

class FiringMaker {
 public:
  explicit FiringMaker(Trace& trace)
      : trace_(trace), plan_(trace.filter().plan()), errno_(plan_.integer_column("errno")) {
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      arguments_[i] = plan_.argument_column(static_cast<int>(i));
    }
  }

  // A source may have changed any signature since the last.
  void begin_batch() { ++turn_; }

  // It lasts until the next call.
  const RawFiring& make(const Batch& batch, std::size_t index) {
    const Row& row = batch.rows()[index];
    const Probe& probe = trace_.catalogue()[row.probe];
    firing_.time = row.time;
    firing_.probe = row.probe;
    firing_.name = &probe.name;
    firing_.thread = row.thread;
    firing_.execname = trace_.strings()[row.thread.execname];
    firing_.fields.clear();
    firing_.memory.clear();
    if (row.probe == thread_gone_probe) {
      return firing_;
    }
    add_arguments(probe.name, row, batch.values(index));
    add_fields(*probe.signature, batch, index);
    for (const Region& region : batch.regions(index)) {
      firing_.memory.emplace_back(region, batch.bytes(region));
    }
    return firing_;
  }

 private:
  // A signature's fields, as they were at a turn.
  struct Layout {
    std::uint64_t turn = 0;
    std::vector<Field> fields;
    std::vector<Column> columns;
    // They last as long as the trace.
    std::vector<std::string_view> names;
  };

  // Every probe has these, so those that are 0 are left out from the end.
  void add_arguments(const ProbeName& probe, const Row& row, const Word* values) {
    const auto add = [&](Column column) {
      if ((row.missing & column.mask()) == 0) {
        firing_.fields.emplace_back(plan_.columns[column.index()].name, values[column.index()]);
      }
    };
    const auto is_set = [&](Column column) {
      return (row.missing & column.mask()) == 0 && values[column.index()] != 0;
    };
    std::size_t count = arguments_.size();
    const std::size_t least = is_same_name("syscall", probe.provider) ? 1 : 0;
    while (count > least && !is_set(arguments_[count - 1])) {
      --count;
    }
    std::ranges::for_each(std::span(arguments_).first(count), add);
    if (is_set(errno_)) {
      add(errno_);
    }
  }

  void add_fields(const Signature& signature, const Batch& batch, std::size_t index) {
    const Layout& layout = layout_of(signature);
    const std::vector<Column>& columns = layout.columns;
    const std::span<const ExtraValue> extras = batch.extras(index);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const Column column = columns[i];
      if (column.is_extra()) {
        const auto extra = std::ranges::find(
            extras, column.index(), [](const ExtraValue& value) { return value.column.index(); });
        if (extra != extras.end()) {
          add_field(layout.names[i], layout.fields[i].type, extra->value, batch);
        }
      } else if ((batch.rows()[index].missing & column.mask()) == 0) {
        add_field(layout.names[i], layout.fields[i].type, batch.values(index)[column.index()],
                  batch);
      }
    }
  }

  void add_field(std::string_view name, FieldType type, Word value, const Batch& batch) {
    if (type == FieldType::string) {
      firing_.fields.emplace_back(name, batch.text(value));
    } else if (type == FieldType::real) {
      firing_.fields.emplace_back(name, real_of(value));
    } else if (type == FieldType::uint64) {
      firing_.fields.emplace_back(name, static_cast<std::uint64_t>(value));
    } else {
      firing_.fields.emplace_back(name, value);
    }
  }

  const Layout& layout_of(const Signature& signature) {
    Layout& layout = layouts_[&signature];
    if (std::exchange(layout.turn, turn_) != turn_ && layout.fields != signature.fields) {
      layout = {turn_, signature.fields, {}, {}};
      for (const Field& field : layout.fields) {
        layout.columns.push_back(plan_.column(field));
        layout.names.push_back(trace_.strings()[trace_.strings().pin(field.name)]);
      }
    }
    return layout;
  }

  Trace& trace_;
  const CapturePlan& plan_;
  std::array<Column, 10> arguments_;
  Column errno_;
  boost::unordered_flat_map<const Signature*, Layout> layouts_;
  std::uint64_t turn_ = 0;
  RawFiring firing_;
};

}  // namespace

void KeptFiring::assign(const RawFiring& firing) {
  firing_ = firing;
  const auto for_each_text = [&](auto visit) {
    for (auto& [name, value] : firing_.fields) {
      if (auto* text = std::get_if<std::string_view>(&value)) {
        visit(*text);
      }
    }
    for (auto& [region, bytes] : firing_.memory) {
      visit(bytes);
    }
  };
  bytes_.clear();
  for_each_text(
      [&](std::string_view text) { bytes_.insert(bytes_.end(), text.begin(), text.end()); });
  const char* next = bytes_.data();
  for_each_text([&](std::string_view& text) {
    text = {std::exchange(next, next + text.size()), text.size()};
  });
}

void read_firings(Trace& trace, const std::vector<ProbeName>& patterns,
                  const FiringVisitor& visitor) {
  CapturePlan plan = make_open_plan(trace.catalogue(), patterns);
  plan.leaves_out = visitor.leaves_out;
  trace.start(std::move(plan));
  FiringMaker maker(trace);
  trace.read([&](const Batch& batch) {
    maker.begin_batch();
    visitor.before_batch(batch);
    for (std::size_t row = 0; row < batch.size(); ++row) {
      visitor.firing(maker.make(batch, row));
    }
    visitor.after_batch();
  });
}

void append_value_text(std::string& out, std::string_view name, const FiringValue& value) {
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    append_quoted(out, *text);
  } else if (const auto* real = std::get_if<double>(&value)) {
    out += real_text(*real);
  } else if (const auto* bits = std::get_if<std::uint64_t>(&value)) {
    append(out, "{}", *bits);
  } else if (const Word number = std::get<Word>(value);
             is_implicit_field(name) && number != static_cast<std::int32_t>(number)) {
    append(out, "{:#x}", static_cast<std::uint64_t>(number));  // most likely an address
  } else {
    append(out, "{}", number);
  }
}

std::string_view without_terminator(std::string_view bytes) {
  const bool is_string = !bytes.empty() && bytes.find('\0') == bytes.size() - 1;
  return bytes.substr(0, bytes.size() - (is_string ? 1 : 0));
}

void add_field(Json& json, std::string_view name, const FiringValue& value) {
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    json.add({{name, Json::Bytes{*text}}});
  } else {
    std::visit([&](const auto& number) { json.add({{name, number}}); }, value);
  }
}

}  // namespace dtq
