// In profile.proto, a text is a place in the table of strings, of which the first is empty. A
// sample lists locations from the innermost. A location names a mapping, and has a line for each
// function that was inlined there and then for the one that holds them. No id is 0. The fields of a
// message may come in any order.
#include "driver/formats/pprof_writer.h"

#include <boost/unordered/unordered_flat_map.hpp>
#include <protozero/pbf_writer.hpp>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "runtime/abi/stack_text.h"
#include "runtime/base/error.h"
#include "runtime/base/input/scanning.h"

namespace dtq {
namespace {

using protozero::pbf_writer;

// The numbers of the fields, for each message.
constexpr struct {
  protozero::pbf_tag_type sample_type = 1, sample = 2, mapping = 3, location = 4, function = 5,
                          string_table = 6, default_sample_type = 14;
} in_profile;
constexpr struct {
  protozero::pbf_tag_type type = 1, unit = 2;
} in_value_type;
constexpr struct {
  protozero::pbf_tag_type location_id = 1, value = 2;
} in_sample;
constexpr struct {
  protozero::pbf_tag_type id = 1, filename = 5, has_functions = 7;
} in_mapping;
constexpr struct {
  protozero::pbf_tag_type id = 1, mapping_id = 2, line = 4;
} in_location;
constexpr struct {
  protozero::pbf_tag_type function_id = 1, line = 2;
} in_line;
constexpr struct {
  protozero::pbf_tag_type id = 1, name = 2, filename = 4;
} in_function;

std::string gzipped(std::string bytes) {
  constexpr int window_with_gzip_header = MAX_WBITS + 16;
  z_stream stream = {};
  if (bytes.size() > std::size_t{1} << 31) {
    throw Error("a pprof file cannot hold over 2 GiB of stacks");
  }
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, window_with_gzip_header, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);  // it has all the room that it can need
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

// The format has only integers. A nanosecond or a byte is fine enough to round to.
bool is_in_millionths(const WeighedStacks& stacks) {
  return stacks.unit == TableResult::Unit::none &&
         std::ranges::any_of(std::views::values(stacks.weights), [](const Amount& weight) {
           return weight.real() != std::trunc(weight.real());
         });
}

std::string_view unit_name(const WeighedStacks& stacks) {
  if (stacks.unit == TableResult::Unit::none) {
    return stacks.scale == 1 ? "count" : "millionths";
  }
  return stacks.unit == TableResult::Unit::bytes ? "bytes" : "nanoseconds";
}

std::string_view type_name(const WeighedStacks& stacks) {
  if (stacks.owner == "@") {
    return stacks.measure == "count" ? std::string_view("samples") : stacks.measure;
  }
  return std::string_view(stacks.owner).substr(stacks.owner.starts_with('@') ? 1 : 0);
}

std::int64_t value_of(const WeighedStacks& stacks, const Amount& weight) {
  const Amount value = stacks.in_unit(weight);
  if (value.is_real() ? std::abs(value.real()) >= 0x1p63 : !fits_signed(value.integer())) {
    throw Error(fmt::format("{} has the value {}, which is too large for a pprof file",
                            stacks.owner, weight.text()));
  }
  return value.is_real() ? std::llround(value.real()) : static_cast<std::int64_t>(value.integer());
}

// Empty if the function is shown with its module, or has none.
std::string_view module_of(std::string_view name) {
  const std::string_view label = function_of(name);
  return label == name ? "" : name.substr(0, name.size() - label.size() - 1);
}

// Removes a path's outermost frame and those that were inlined in it, and returns them.
std::string_view take_location(std::string_view& path) {
  static_assert(frame_separator == '\n');
  const std::string_view whole = path;
  const std::string_view first = take_frame(path);
  std::size_t size = first.size();
  while (!path.empty()) {
    std::string_view rest = path;
    const std::string_view next = take_frame(rest);
    if (!FrameParts::of(next).is_inlined || module_of(next) != module_of(first)) {
      break;
    }
    size += 1 + next.size();
    path = rest;
  }
  return whole.substr(0, size);
}

// The texts that it is given must outlast it.
class Profile {
 public:
  Profile() { string_of(""); }
  Profile(const Profile&) = delete;
  Profile& operator=(const Profile&) = delete;

  void add_type(std::string_view name, std::string_view unit) {
    const std::uint64_t name_place = string_of(name);
    const std::uint64_t unit_place = string_of(unit);
    if (type_count_++ == 0) {
      // Or else the tools take the last.
      profile_.add_uint64(in_profile.default_sample_type, name_place);
    }
    pbf_writer type(profile_, in_profile.sample_type);
    type.add_uint64(in_value_type.type, name_place);
    type.add_uint64(in_value_type.unit, unit_place);
  }

  // Its values of the other types are 0.
  void add_sample(std::string_view path, std::size_t type, std::int64_t value) {
    std::vector<std::uint64_t> locations;
    while (!path.empty()) {
      locations.push_back(location_of(take_location(path)));
    }
    std::vector<std::int64_t> values(type_count_);
    values[type] = value;
    pbf_writer sample(profile_, in_profile.sample);
    sample.add_packed_uint64(in_sample.location_id, locations.rbegin(), locations.rend());
    sample.add_packed_int64(in_sample.value, values.begin(), values.end());
  }

  std::string take() { return std::move(bytes_); }

 private:
  using Ids = boost::unordered_flat_map<std::string_view, std::uint64_t>;

  std::uint64_t string_of(std::string_view text) {
    const auto [entry, is_new] = strings_.try_emplace(text, strings_.size());
    if (is_new) {
      profile_.add_string(in_profile.string_table, text.data(), text.size());
    }
    return entry->second;
  }

  std::uint64_t mapping_of(std::string_view module) {
    const auto [entry, is_new] = mappings_.try_emplace(module, mappings_.size() + 1);
    if (is_new) {
      const std::uint64_t name = string_of(module);
      pbf_writer mapping(profile_, in_profile.mapping);
      mapping.add_uint64(in_mapping.id, entry->second);
      mapping.add_uint64(in_mapping.filename, name);
      // So the tools look for no binary.
      mapping.add_bool(in_mapping.has_functions, true);
    }
    return entry->second;
  }

  std::uint64_t function_id_of(const FrameParts& frame) {
    const auto [entry, is_new] =
        functions_.try_emplace({frame.name, frame.file()}, functions_.size() + 1);
    if (is_new) {
      const std::uint64_t name = string_of(function_of(frame.name));
      const std::uint64_t file = string_of(frame.file());
      pbf_writer function(profile_, in_profile.function);
      function.add_uint64(in_function.id, entry->second);
      function.add_uint64(in_function.name, name);
      function.add_uint64(in_function.filename, file);
    }
    return entry->second;
  }

  std::uint64_t location_of(std::string_view frames) {
    const auto [entry, is_new] = locations_.try_emplace(frames, locations_.size() + 1);
    if (is_new) {
      add_location(frames, entry->second);
    }
    return entry->second;
  }

  void add_location(std::string_view frames, std::uint64_t id) {
    std::vector<std::pair<std::uint64_t, std::int64_t>> lines;
    std::uint64_t mapping = 0;
    while (!frames.empty()) {
      const FrameParts frame = FrameParts::of(take_frame(frames));
      lines.emplace_back(function_id_of(frame), parse_as<std::int64_t>(frame.line()).value_or(0));
      const std::string_view module = module_of(frame.name);
      mapping = module.empty() ? 0 : mapping_of(module);
    }
    pbf_writer location(profile_, in_profile.location);
    location.add_uint64(in_location.id, id);
    location.add_uint64(in_location.mapping_id, mapping);
    for (const auto& [function, number] : std::views::reverse(lines)) {
      pbf_writer line(location, in_location.line);
      line.add_uint64(in_line.function_id, function);
      line.add_int64(in_line.line, number);
    }
  }

  std::string bytes_;
  pbf_writer profile_ = pbf_writer(bytes_);
  std::size_t type_count_ = 0;
  Ids strings_;
  Ids mappings_;
  Ids locations_;
  // By name and file.
  boost::unordered_flat_map<std::pair<std::string_view, std::string_view>, std::uint64_t>
      functions_;
};

}  // namespace

void write_pprof(std::vector<WeighedStacks>&& all, OutputFile& output,
                 const Messenger& /*messenger*/) {
  if (all.empty()) {
    all.push_back({"@", "count"});
  }
  Profile profile;
  for (WeighedStacks& stacks : all) {
    if (is_in_millionths(stacks)) {
      stacks.scale = 1'000'000;
    }
    profile.add_type(type_name(stacks), unit_name(stacks));
  }
  for (std::size_t type = 0; type < all.size(); ++type) {
    for (const auto& [path, weight] : all[type].weights) {
      profile.add_sample(path, type, value_of(all[type], weight));
    }
  }
  output.text() += gzipped(profile.take());
}

}  // namespace dtq
