// printf()'s conversions.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "runtime/abi/print_format.h"
#include "runtime/abi/string_pool.h"
#include "runtime/abi/symbol.h"
#include "runtime/abi/type.h"

namespace dtq {

class OutputFile;

// A conversion whose `*` arguments have been read.
struct FieldLayout {
  const Conversion& conversion;
  int width;
  std::optional<int> precision;
};

// Shows an aggregation's value, for `%@`.
using AggregatedWriter = std::function<void(const FieldLayout&)>;

// Names a number, for `%a` and `%A`.
using AddressNamer = std::function<Symbol(AddressSpace, std::uint64_t address)>;

// `words` are the values to convert, and `types` their types. The checker has seen that they fit.
void append_formatted(std::string& out, const PrintFormat& format, std::span<const Type> types,
                      std::span<const Word> words, const StringPool& strings,
                      const AggregatedWriter& write_aggregated = {},
                      const AddressNamer& name_address = {});

// The same, and tells the file which parts are the script's own text.
void write_formatted(OutputFile& output, const PrintFormat& format, std::span<const Type> types,
                     std::span<const Word> words, const StringPool& strings,
                     const AggregatedWriter& write_aggregated = {},
                     const AddressNamer& name_address = {});

void append_real(std::string& out, const FieldLayout& field, double real);

// `size` is that of the value's type, in bytes.
void append_integer(std::string& out, const FieldLayout& field, Word value, std::size_t size,
                    bool is_signed);

}  // namespace dtq
