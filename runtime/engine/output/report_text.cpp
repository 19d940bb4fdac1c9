#include "runtime/engine/output/report_text.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/output/real_text.h"
#include "runtime/engine/output/traced_text.h"

namespace dtq {
namespace {

constexpr int bar_width = 40;

struct BucketRange {
  std::size_t first;
  std::size_t last;
};

// The buckets that hold anything, and one more on each side.
BucketRange shown_buckets(const Aggregator& aggregator, std::span<const Word> weights) {
  std::size_t first = 0;
  std::size_t last = weights.size() - 1;
  while (first <= last && weights[first] == 0) {
    ++first;
  }
  if (first > last) {
    const std::size_t middle = weights.size() / 2;
    first = aggregator.function() == AggregatingFunction::lquantize ? 1 : middle;
    first += aggregator.function() == AggregatingFunction::llquantize ? 1 : 0;
    last = first;
  } else {
    while (weights[last] == 0) {
      --last;
    }
  }
  // DTrace lacks quantize()'s outermost two, so those are shown only if they hold something.
  const std::size_t margin = aggregator.function() == AggregatingFunction::quantize ? 1 : 0;
  return {first - (first > margin ? 1 : 0), last + (last + 1 + margin < weights.size() ? 1 : 0)};
}

// The rows of a histogram. One of doubles has NaN's last, and very many between 0 and 1, of which
// only those near a sample are shown.
std::vector<std::size_t> shown_rows(const Aggregation& aggregation, std::span<const Word> weights) {
  const Aggregator& aggregator = aggregation.spec().aggregator;
  const std::size_t numbers = weights.size() - (aggregator.is_real() ? 1 : 0);
  const auto magnitude = [&](std::size_t i) {
    return std::abs(aggregation.buckets()[i].magnitude);
  };
  const auto [first, last] = shown_buckets(aggregator, weights.first(numbers));
  long double least = aggregator.function() == AggregatingFunction::quantize ? 1 : 0;
  for (std::size_t i = first; i <= last; ++i) {
    least = weights[i] != 0 && magnitude(i) > 0 ? std::min(least, magnitude(i) / 2) : least;
  }
  std::vector<std::size_t> rows;
  for (std::size_t i = first; i <= last; ++i) {
    if (magnitude(i) == 0 || magnitude(i) >= least) {
      rows.push_back(i);
    }
  }
  if (numbers < weights.size() && weights.back() != 0) {
    rows.push_back(numbers);
  }
  return rows;
}

void append_histogram(std::string& out, const Aggregation& aggregation,
                      std::span<const Word> weights) {
  long double total = 0;
  for (const Word weight : weights) {
    total += std::abs(static_cast<long double>(weight));
  }
  // Negative weights go left of the axis.
  const bool has_negative = std::ranges::any_of(weights, [](Word weight) { return weight < 0; });
  const bool has_positive = std::ranges::any_of(weights, [](Word weight) { return weight > 0; });
  const int left = has_negative ? bar_width / (has_positive ? 2 : 1) : 0;
  const int right = bar_width - left;

  out += "\n           value  ------------- Distribution ------------- count    \n";
  const std::vector<std::size_t> rows = shown_rows(aggregation, weights);
  for (const std::size_t i : rows) {
    std::string_view label = aggregation.buckets()[i].label;
    if (i == rows[0] && label.starts_with("abs() ")) {
      label.remove_prefix(label.find('<'));  // no negative value is shown
    }
    const long double share =
        total == 0 ? 0
                   : std::abs(static_cast<long double>(weights[i])) * std::max(left, right) / total;
    const std::string bar(std::llround(share), '@');
    append(out, "{:>16} {:>{}}|{:<{}} {:<9}\n", label, weights[i] < 0 ? bar : "", left,
           weights[i] > 0 ? bar : "", right, weights[i] / aggregation.divisor());
  }
}

void append_key(std::string& out, Type type, Word key, const StringPool& strings,
                const KeyStyle& style) {
  type = type.shown_for(key);
  if (type.is_composite()) {
    append_hex_dump(out, strings[key]);
  } else if (type.is_stack()) {
    append_stack(out, strings[key], style.stack_indent);
  } else if (type.is_string()) {
    append_column(out, strings[key], 50);
  } else if (type.is_real()) {
    append(out, " {:>16}", real_text(real_of(key)));
  } else {
    append(out, " {:>{}}", widen(key, type->is_signed && key < 0),
           (type->size * 2) + (type->size < sizeof(std::int32_t) ? 1 : 0));
  }
}

void append_row(std::string& out, const Report& report, std::size_t row, const StringPool& strings,
                const KeyStyle& style) {
  const std::vector<Type>& types = report.columns()[0]->spec().keys;
  for (std::size_t i = 0; i < types.size(); ++i) {
    append_key(out, types[i], report.key(row)[i], strings, style);
  }
  for (std::size_t column = 0; column < report.columns().size(); ++column) {
    const Aggregation& aggregation = *report.columns()[column];
    if (aggregation.spec().aggregator.is_histogram()) {
      append_histogram(out, aggregation, report.value(row, column));
    } else if (aggregation.spec().aggregator.has_real_result()) {
      append(out, " {:>16.15g}", aggregation.real_result(report.value(row, column)));
    } else {
      append(out, " {:>16}", aggregation.result(report.value(row, column)));
    }
  }
  out += '\n';
}

// Each `%@` takes the next aggregation, and the last one serves any that are left.
void write_formatted_row(OutputFile& output, const Report& report, std::size_t row,
                         const PrintFormat& format, const StringPool& strings,
                         const KeyStyle& style) {
  std::string& out = output.text();
  std::size_t next = 0;
  const auto write_aggregated = [&](const FieldLayout& field) {
    const std::size_t column = std::min(next++, report.columns().size() - 1);
    const Aggregation& aggregation = *report.columns()[column];
    if (aggregation.spec().aggregator.is_histogram()) {
      append_histogram(out, aggregation, report.value(row, column));
    } else if (field.conversion.is_real()) {
      append_real(out, field, aggregation.real_result(report.value(row, column)));
    } else {
      const Wide result = aggregation.result(report.value(row, column));
      Conversion conversion = field.conversion;
      conversion.has_length = false;  // or `%@ld` would show a large number as negative
      append_integer(out, {conversion, field.width, field.precision}, static_cast<Word>(result),
                     sizeof(Word), fits_signed(result));
    }
  };
  write_formatted(output, format, report.columns()[0]->spec().keys, report.key(row), strings,
                  write_aggregated, style.name_address);
}

}  // namespace

void write_report(OutputFile& output, const Report& report,
                  const std::optional<PrintFormat>& format, const StringPool& strings,
                  const KeyStyle& style) {
  for (std::size_t row = 0; row < report.size(); ++row) {
    if (format) {
      write_formatted_row(output, report, row, *format, strings, style);
    } else {
      append_row(output.text(), report, row, strings, style);
    }
    output.flush_if_large();
  }
}

}  // namespace dtq
