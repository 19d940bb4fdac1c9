#include "driver/library/pushed_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/base/spelling.h"
#include "runtime/trace/model/thread_table.h"

namespace dtq {
namespace {

ProbeName name_of(const PushedProbe& probe) {
  std::vector<std::string> parts(1);
  for (const char next : probe.name) {
    next == ':' ? void(parts.emplace_back()) : parts.back().push_back(next);
  }
  if ((parts.size() != 1 && parts.size() != 4) || parts.front().empty() || parts.back().empty() ||
      (parts.size() == 4 && (parts[0] == "dtrace" || parts[3].starts_with("tick-")))) {
    throw Error(fmt::format(
        "`{}` cannot name a pushed probe; write `name` or `provider:module:function:name`",
        probe.name));
  }
  return parts.size() == 1 ? ProbeName{"event", "", "", parts[0]}
                           : ProbeName{parts[0], parts[1], parts[2], parts[3]};
}

bool fits(const Value& value, PushedProbe::Type type) {
  using enum PushedProbe::Type;
  if (const auto* number = std::get_if<std::int64_t>(&value)) {
    return type == int64 || type == real || (type == uint64 && *number >= 0);
  }
  if (const auto* bits = std::get_if<std::uint64_t>(&value)) {
    return type == uint64 || type == real || (type == int64 && std::in_range<std::int64_t>(*bits));
  }
  if (std::holds_alternative<double>(value)) {
    return type == real;
  }
  return type == string && std::holds_alternative<std::string>(value);
}

// Of a number that fits the type.
Word word_for(const Value& value, FieldType type) {
  const auto convert = [&](auto number) {
    return type == FieldType::real ? word_of(static_cast<double>(number))
                                   : static_cast<Word>(number);
  };
  if (const auto* real = std::get_if<double>(&value)) {
    return word_of(*real);
  }
  const auto* number = std::get_if<std::int64_t>(&value);
  return number != nullptr ? convert(*number) : convert(std::get<std::uint64_t>(value));
}

FieldType field_type(PushedProbe::Type type) {
  if (type == PushedProbe::Type::real) {
    return FieldType::real;
  }
  if (type == PushedProbe::Type::string) {
    return FieldType::string;
  }
  return type == PushedProbe::Type::int64 ? FieldType::int64 : FieldType::uint64;
}

}  // namespace

class PushedEvents::Reader final : public Source {
 public:
  Reader(PushedEvents& events, const SourceContext& context) : events_(events), context_(context) {
    for (const PushedProbe& probe : events.probes_) {
      Signature signature;
      for (const auto& [name, type] : probe.fields) {
        signature.fields.push_back({"args->" + name, field_type(type)});
      }
      routes_.push_back({context.catalogue.add(
          {name_of(probe), context.catalogue.add_signature(std::move(signature))})});
    }
  }

  const TraceInfo& info() const override { return info_; }
  std::string advice(std::string_view /*missing*/) const override {
    return "only the probes and fields that Events::pushed() was given exist";
  }

  void start(ProbeFilter& filter) override {
    filter_ = &filter;
    const CapturePlan& plan = filter.plan();
    for (Route& route : routes_) {
      for (int place = 0; const Field& field : context_.catalogue[route.probe].signature->fields) {
        route.columns.push_back(
            {field.type, plan.column(field), place < 10 ? plan.argument_column(place) : Column()});
        ++place;
      }
    }
  }

  bool read(Batch& batch) override {
    if (events_.waiting_.empty() && !events_.has_ended_) {
      events_.callers_turn_.release();
      events_.runs_turn_.acquire();
    }
    if (events_.is_abandoned_) {
      throw Abandoned();
    }
    for (const PushedEvent& event : events_.waiting_) {
      add(event, batch);
    }
    events_.waiting_.clear();
    return !events_.has_ended_ && !context_.stop.is_raised();
  }

 private:
  // A field's columns: as args->NAME, and as argN.
  struct Columns {
    FieldType type;
    Column by_name;
    Column by_place;
  };

  struct Route {
    ProbeId probe;
    std::vector<Columns> columns = {};
  };

  const Thread& thread_of(const PushedEvent& event, Batch& batch) {
    Thread* thread = threads_.find(event.tid);
    if (thread == nullptr || thread->pid != event.pid) {
      thread = &threads_.add(event.tid, event.pid, empty_string, batch, event.time);
    }
    if (context_.strings[thread->execname] != event.execname) {
      thread->execname = context_.strings.pin(event.execname);
    }
    return *thread;
  }

  void add(const PushedEvent& event, Batch& batch) {
    batch.origin = batch.origin.value_or(event.time);
    batch.watermark = event.time;
    const Route& route = routes_[event.probe];
    if (!filter_->occurs(route.probe)) {
      return;
    }
    batch.append(route.probe, event.time, thread_of(event, batch));
    for (std::size_t i = 0; i < event.values.size(); ++i) {
      const auto& [type, by_name, by_place] = route.columns[i];
      const Value& value = event.values[i];
      if (type == FieldType::string) {
        batch.set_string(by_name, std::get<std::string>(value));
      } else {
        batch.set(by_name, word_for(value, type));
      }
      if (column_type(type) == FieldType::int64) {
        batch.set(by_place, word_for(value, type));
      } else {
        batch.set_missing(by_place);
      }
    }
  }

  PushedEvents& events_;
  SourceContext context_;
  TraceInfo info_ = {.format = "stream of pushed events", .has_timestamps = true};
  std::vector<Route> routes_;
  ThreadTable threads_;
  ProbeFilter* filter_ = nullptr;
};

PushedEvents::PushedEvents(std::vector<PushedProbe> probes, std::function<Result()> run)
    : probes_(std::move(probes)), run_(std::move(run)) {
  std::vector<ProbeName> names;
  for (const PushedProbe& probe : probes_) {
    if (std::ranges::count(names, name_of(probe)) != 0) {
      throw Error(fmt::format("the pushed probe `{}` is listed twice", probe.name));
    }
    names.push_back(name_of(probe));
  }
}

PushedEvents::~PushedEvents() {
  if (thread_.joinable()) {
    is_abandoned_ = true;
    runs_turn_.release();
    thread_.join();
  }
}

std::unique_ptr<Source> PushedEvents::open(const SourceContext& context) {
  return std::make_unique<Reader>(*this, context);
}

void PushedEvents::check(const PushedEvent& event) const {
  if (event.probe >= probes_.size()) {
    throw Error(fmt::format("there is no pushed probe number {}", event.probe));
  }
  const PushedProbe& probe = probes_[event.probe];
  if (event.time < last_time_) {
    throw Error(fmt::format("`{}` at time {} comes after an event at {}; push them in order",
                            probe.name, event.time, last_time_));
  }
  if (event.values.size() != probe.fields.size()) {
    throw Error(fmt::format("`{}` has {}, but the event has {}", probe.name,
                            counted(probe.fields.size(), "field"),
                            counted(event.values.size(), "value")));
  }
  for (std::size_t i = 0; i < event.values.size(); ++i) {
    if (!fits(event.values[i], probe.fields[i].second)) {
      throw Error(fmt::format("the value for `{}` of `{}` is not of that field's type",
                              probe.fields[i].first, probe.name));
    }
  }
}

void PushedEvents::give_turn() {
  if (thread_.joinable()) {
    runs_turn_.release();
    callers_turn_.acquire();
  } else if (!is_done_) {
    thread_ = std::thread([this] {
      try {
        result_ = run_();
      } catch (...) {
        failure_ = std::current_exception();
      }
      is_done_ = true;
      callers_turn_.release();
    });
    callers_turn_.acquire();
  }
  if (is_done_ && thread_.joinable()) {
    thread_.join();
  }
  waiting_.clear();  // after exit(), nobody takes them
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

void PushedEvents::push(PushedEvent event) {
  check(event);
  last_time_ = event.time;
  waiting_.push_back(std::move(event));
  if (waiting_.size() >= Batch::target_rows) {
    give_turn();
  }
}

Result PushedEvents::finish() {
  has_ended_ = true;
  give_turn();
  return std::move(result_);
}

}  // namespace dtq
