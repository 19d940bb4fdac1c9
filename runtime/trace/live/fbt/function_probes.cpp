#include "runtime/trace/live/fbt/function_probes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "runtime/base/error.h"
#include "runtime/base/input/cursor.h"

namespace dtq::live {
namespace {

// Each is a program of its own, which the kernel must check, patch in and patch out again.
constexpr std::size_t most_probes = 500;

constexpr int raw_arguments = 10;

// The kernel would keep a return probe's code for ever, waiting for the calls that are under way.
bool never_returns(std::string_view function) {
  constexpr auto names = std::to_array<std::string_view>(
      {"do_exit", "do_group_exit", "do_task_dead", "make_task_dead", "kthread_exit",
       "kthread_complete_and_exit", "__module_put_and_kthread_exit", "cpu_startup_entry"});
  return std::ranges::count(names, function) != 0 || function.ends_with("_sys_exit") ||
         function.ends_with("_sys_exit_group");
}

void add_fields(Signature& signature, std::span<const Field> fields) {
  for (const Field& field : fields) {
    if (signature.find(field.name) == nullptr) {
      signature.fields.push_back(field);
    }
  }
}

// The value of `size` bytes at the last offset.
Place place_of(std::span<const std::int32_t> offsets, std::uint32_t size, const Probe& probe) {
  Place place = {static_cast<std::uint16_t>(offsets[0]), static_cast<std::uint8_t>(size)};
  if (offsets.size() - 1 > place.kernel_loads.size()) {
    throw Error(fmt::format("at {}, a member can lie behind at most {} pointers", probe.name.text(),
                            place.kernel_loads.size() + 1));
  }
  place.kernel_load_count = static_cast<std::uint8_t>(offsets.size() - 1);
  std::ranges::copy(offsets.subspan(1), place.kernel_loads.begin());
  return place;
}

}  // namespace

// A description that does not say `fbt` costs nothing, and `read:entry` keeps its meaning.
void FunctionProbes::discover(const ProbeName& pattern) {
  if (pattern.provider != "fbt") {
    return;
  }
  if (!functions_) {
    functions_.emplace();
  }
  for (const fbt::Function& function : functions_->find(pattern)) {
    offer(function, {"fbt", function.types->module(), function.name, "entry"});
    if (!never_returns(function.name)) {
      offer(function, {"fbt", function.types->module(), function.name, "return"});
    }
  }
}

void FunctionProbes::offer(const fbt::Function& function, const ProbeName& name) {
  const bool is_return = name.name == "return";
  const std::tuple key = {function.types, function.prototype, is_return};
  auto side = sides_.find(key);
  if (side == sides_.end()) {
    side = sides_.emplace(key, Side{{*function.types, function.prototype, is_return}}).first;
    side->second.signature = rows_->add_signature(side->second.prototype.signature());
  }
  if (!rows_->source().catalogue.find(name)) {
    offers_.emplace(rows_->offer(name, side->second.signature),
                    Offer{function, is_return, &side->second});
  }
}

void FunctionProbes::discover_field(std::string_view path) {
  if (path == every_field) {
    list_below(std::string(every_field));
    return;
  }
  bool is_known = false;
  for (auto& [key, side] : sides_) {
    if (!side.prototype.has(path)) {
      continue;
    }
    is_known = true;
    if (const std::optional<fbt::Datum> datum = side.prototype.find(path)) {
      add_fields(*side.signature, std::array{Field{std::string(path), datum->type}});
    }
    // One field below it tells the compiler that the path may go on.
    const std::vector<Field> below = side.prototype.fields_below(std::string(path));
    add_fields(*side.signature, std::span(below).first(below.empty() ? 0 : 1));
  }
  // The compiler suggests a name from among the fields.
  if (!is_known && path.starts_with("args")) {
    const std::size_t arrow = path.rfind("->");
    const std::size_t other = path.find_last_of(".[");
    list_below(std::string(path.substr(0, std::max(arrow + 1, other + 1) - 1)));
  }
}

void FunctionProbes::list_below(const std::string& path) {
  if (sides_.size() > 2 * most_probes) {
    return;
  }
  for (auto& [key, side] : sides_) {
    if (path != every_field) {
      add_fields(*side.signature, side.prototype.fields_below(path));
      continue;
    }
    for (const Field& field : std::vector(side.signature->fields)) {
      add_fields(*side.signature, side.prototype.fields_below(field.name));
    }
    add_fields(*side.signature, side.prototype.fields_below("args"));
  }
}

void FunctionProbes::start(const Captures& captures, Request& request) {
  std::erase_if(offers_, [&](const auto& entry) { return !rows_->is_enabled(entry.first); });
  if (offers_.size() > most_probes) {
    throw Error(fmt::format("the script has {} fbt probes, but at most {} can be traced at once",
                            offers_.size(), most_probes));
  }
  for (const auto& [probe, offer] : offers_) {
    sites_.push_back(plan_site(probe, *offer.side));
    request.functions.push_back(request_site(sites_.back(), offer, captures));
  }
}

FunctionProbes::Site FunctionProbes::plan_site(ProbeId probe, const Side& side) const {
  Site site = {probe};
  const auto add = [&](Column column, const std::optional<fbt::Datum>& datum) {
    if ((rows_->filter()[probe].columns & column.mask()) == 0) {
      return;
    }
    if (datum) {
      (datum->offsets.size() == 1 ? site.in_words : site.copied).push_back({column, *datum});
    } else {
      site.absent.push_back(column);
    }
  };
  for (int index = 0; index < raw_arguments; ++index) {
    add(rows_->argument(index), side.prototype.raw_argument(index));
  }
  for (const Field& field : side.signature->fields) {
    if (field.name.starts_with("args")) {
      add(rows_->plan().column(field), side.prototype.find(field.name));
    }
  }
  return site;
}

FunctionSite FunctionProbes::request_site(const Site& site, const Offer& offer,
                                          const Captures& captures) const {
  const Probe& probe = rows_->source().catalogue[site.probe];
  const fbt::KernelTypes& types = *offer.function.types;
  FunctionSite request = {probe.name.text(), offer.function.id,
                          types.first_own() == 1 ? nullptr : &types, offer.is_return};
  const auto value_at = [&](std::span<const std::int32_t> offsets, std::uint32_t size) {
    request.places.push_back(place_of(offsets, size, probe));
    return EventValue{EventValue::Base::argument, request.places.size() - 1};
  };
  const fbt::Prototype& prototype = offer.side->prototype;
  const auto locate = [&](EventValue::Base base, std::size_t index) -> std::optional<EventValue> {
    const std::optional<fbt::Datum> datum =
        base == EventValue::Base::field ? prototype.find(captures.plan().columns[index].name)
                                        : prototype.raw_argument(index);
    if (!datum || datum->type == FieldType::string || datum->bits != datum->size * 8) {
      return std::nullopt;
    }
    return value_at(datum->offsets, datum->size);
  };
  request.capture = captures.wish_for(probe, locate).value_or(Capture());
  for (const auto& [column, datum] : site.copied) {
    EventValue address =
        value_at(std::span(datum.offsets).first(datum.offsets.size() - 1), sizeof(Word));
    address.offset = datum.offsets.back();
    const auto size = static_cast<Word>(datum.size != 0 ? datum.size : string_size_);
    request.capture.kernel_reads.push_back(
        {address, {.offset = size}, datum.type == FieldType::string});
  }
  for (const auto& [column, datum] : site.in_words) {
    request.words = std::max<std::size_t>(request.words, words_for(datum.offsets[0] + datum.size));
  }
  return request;
}

void FunctionProbes::fire(const Event& event, const Moment& moment) const {
  const Site& site = sites_[event.header.number];
  if (!rows_->fire(site.probe, moment)) {
    return;
  }
  const auto set = [&](const Output& output, std::string_view bytes) {
    if (output.datum.type == FieldType::string) {
      rows_->set_string(output.column, until_nul(bytes));
    } else if (bytes.size() == output.datum.size) {
      rows_->set(output.column, output.datum.integer_in(bytes));
    }
  };
  for (const Column column : site.absent) {
    rows_->set(column, std::nullopt);
  }
  const std::string_view words = event.bytes().substr(sizeof event.header);
  for (const Output& output : site.in_words) {
    set(output, words.substr(output.datum.offsets[0], output.datum.size));
  }
  event.for_each_part([&](const Part& part) {
    if (part.kind >= first_field_part) {
      set(site.copied[part.kind - first_field_part], part.bytes);
    }
  });
}

}  // namespace dtq::live
