// The C functions that dtq/_session.py calls. Answers cross as JSON, and tables also as Arrow.
#include <dtq/dtq.h>

#include <cmath>

#include "driver/python/arrow.h"
#include "driver/python/flatten.h"
#include "driver/python/request.h"
#include "runtime/base/output/json.h"

// Of Python's stable ABI. The interpreter that loads this has them.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" void* PyCapsule_New(void* pointer, const char* name, void (*destroy)(void* capsule));
extern "C" void* PyCapsule_GetPointer(void* capsule, const char* name);
// NOLINTEND(readability-identifier-naming)

namespace dtq::python {
namespace {

constexpr const char* capsule_name = "arrow_array_stream";

// Python's parser takes the bare names of the doubles that are not finite.
void write_cell(Json& json, const std::optional<Value>& cell) {
  if (!cell) {
    json.write(Json::Raw{"null"});
  } else if (const auto* text = std::get_if<std::string>(&*cell)) {
    json.write(Json::Bytes{*text});
  } else if (const auto* stack = std::get_if<Stack>(&*cell)) {
    json.write(stack->frames);
  } else if (const auto* real = std::get_if<double>(&*cell)) {
    // With an exponent, a whole number is still read as a float.
    json.write(Json::Raw{std::isfinite(*real) ? fmt::format("{:.17e}", *real)
                                              : std::string(name_of_non_finite(*real))});
  } else if (const auto* large = std::get_if<std::uint64_t>(&*cell)) {
    json.write(*large);
  } else {
    json.write(std::get<std::int64_t>(*cell));
  }
}

}  // namespace

class Session {
 public:
  explicit Session(std::span<const char* const> words) {
    attempt([&] {
      request_.emplace(words);
      query_.emplace(request_->events,
                     Reporting{.on_output = [this](std::string_view text) { output_ += text; },
                               .on_message =
                                   [this](Severity severity, std::string_view text) {
                                     messages_.emplace_back(severity, text);
                                   },
                               .prints_at_end = false});
    });
  }

  void run() {
    if (query_) {
      attempt([&] { request_->is_check ? check() : ask(); });
    }
  }

  void stop() {
    if (query_) {
      query_->stop();
    }
  }

  // Ends a command that still runs.
  const char* conclude() {
    const int status = query_ ? query_->status() : 0;
    query_.reset();
    Json json(answer_);
    const auto write_column = [&](const TableResult::Column& column) {
      json.tuple({column.name, static_cast<int>(column.unit), column.is_key});
    };
    std::size_t place = 0;
    const auto write_table = [&](const TableResult& table) {
      json.tuple({table.name, json.each(table.columns, write_column),
                  place < functions_.size() ? functions_[place] : ""});
      ++place;
    };
    const auto write_message = [&](const std::pair<Severity, std::string>& message) {
      json.tuple({static_cast<int>(message.first), message.second});
    };
    const auto write_finding = [&](const CheckFinding& finding) {
      json.tuple({static_cast<int>(finding.kind), finding.name, static_cast<int>(finding.outcome),
                  finding.summary, finding.details});
    };
    json.object(
        {{"error", error_},
         {"is_usage_error", is_usage_error_},
         {"status", status},
         {"has_exited", result_.exit_status.has_value()},
         {"output", Json::Bytes{output_}},
         {"messages", json.each(messages_, write_message)},
         {"tables", json.each(tables_, write_table)},
         {"doubts", json.each(result_.doubts, [&](const Doubt& doubt) { json.write(doubt.text); })},
         {"returncode", returncode()},
         {"verdict", verdict_.text},
         {"markdown", verdict_.markdown},
         {"junit", verdict_.junit},
         {"findings", json.each(verdict_.findings, write_finding)}});
    return answer_.c_str();
  }

  const char* column(std::size_t table, std::size_t place) {
    answer_.clear();
    Json json(answer_);
    json.each(tables_[table].rows,
              [&](const TableResult::Row& row) { write_cell(json, row[place]); })();
    return answer_.c_str();
  }

  const TableResult& table(std::size_t place) const { return tables_[place]; }

 private:
  template <typename Work>
  void attempt(Work work) {
    try {
      work();
    } catch (const std::exception& error) {
      error_ = error.what();
      is_usage_error_ = dynamic_cast<const UsageError*>(&error) != nullptr;
    }
  }

  void check() { verdict_ = query_->check(request_->scripts, request_->terms); }

  void ask() {
    query_->compile(request_->scripts);
    result_ = query_->run();
    for (AggregationResult& aggregation : result_.aggregations) {
      functions_.push_back(aggregation.function);
      tables_.push_back(flatten(std::move(aggregation)));
    }
    for (TableResult& table : result_.tables) {
      if (table.rows_left_out > 0) {
        throw Error(fmt::format("{} rows of the table `{}` did not fit; raise the option statesize",
                                table.rows_left_out, table.name));
      }
      tables_.push_back(std::move(table));
    }
  }

  // As in Python's subprocess.
  std::optional<int> returncode() const {
    const std::optional<CommandEnd>& end = result_.command;
    return end ? std::optional(end->signal != 0 ? -end->signal : end->exit_status) : std::nullopt;
  }

  std::optional<Request> request_;
  std::string output_;
  std::vector<std::pair<Severity, std::string>> messages_;
  std::optional<Query> query_;
  std::optional<std::string> error_;
  bool is_usage_error_ = false;
  Result result_;
  CheckResult verdict_;
  // The aggregations come first, and each has a function.
  std::vector<TableResult> tables_;
  std::vector<std::string> functions_;
  std::string answer_;
};

#pragma GCC visibility push(default)
extern "C" {

Session* dtq_open(const char* const* words, std::size_t count) {
  return new Session({words, count});
}

void dtq_run(Session* session) {
  session->run();
}

// From any thread, until dtq_conclude().
void dtq_stop(Session* session) {
  session->stop();
}

// The text of these two lasts until the next call of either.
const char* dtq_conclude(Session* session) {
  return session->conclude();
}

const char* dtq_column(Session* session, std::size_t table, std::size_t place) {
  return session->column(table, place);
}

// The caller holds the interpreter's lock.
void* dtq_arrow_capsule(const Session* session, std::size_t table) {
  const auto destroy = [](void* capsule) {
    const std::unique_ptr<ArrowArrayStream> stream(
        static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule, capsule_name)));
    if (stream->release != nullptr) {
      stream->release(stream.get());
    }
  };
  return PyCapsule_New(new ArrowArrayStream(make_arrow_stream(session->table(table))), capsule_name,
                       destroy);
}

void dtq_close(const Session* session) {
  delete session;
}
}
#pragma GCC visibility pop

}  // namespace dtq::python
