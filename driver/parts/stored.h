// Values as bytes, for the files of --partial and the messages of a team. docs/stored-files.md has
// the layout, so the order of fields here is fixed.
#pragma once

#include <dtq/results.h>

#include <ranges>
#include <tuple>
#include <type_traits>

#include "compiler/compile.h"
#include "driver/parts/gathered.h"
#include "driver/parts/transcript.h"
#include "runtime/trace/formats/recording/bytes.h"

namespace dtq::parts {

// What is stored of a struct.
template <typename Struct>
auto fields_of(Struct& it) {
  using Type = std::remove_const_t<Struct>;
  if constexpr (std::same_as<Type, CompileRequest>) {
    return std::tie(it.scripts, it.macro_arguments, it.options);
  } else if constexpr (std::same_as<Type, ScriptText>) {
    return std::tie(it.name, it.text, it.last_part);
  } else if constexpr (std::same_as<Type, Assertion>) {
    return std::tie(it.file, it.line, it.column, it.condition, it.check_count, it.failure_count,
                    it.failures);
  } else if constexpr (std::same_as<Type, Failure>) {
    return std::tie(it.message, it.operands, it.first, it.count);
  } else if constexpr (std::same_as<Type, Firing>) {
    return std::tie(it.probe, it.time, it.pid, it.tid, it.execname);
  } else if constexpr (std::same_as<Type, Doubt>) {
    return std::tie(it.kind, it.text, it.is_limit);
  } else if constexpr (std::same_as<Type, ProbeName>) {
    return std::tie(it.provider, it.module, it.function, it.name);
  } else if constexpr (std::same_as<Type, Stack>) {
    return std::tie(it.frames);
  } else {
    auto& [first, second] = it;  // such as a pair or a transcript
    return std::tie(first, second);
  }
}

template <typename Type>
void put(std::string& out, const Type& value) {
  if constexpr (std::same_as<Type, std::string>) {
    recording::put_string(out, value);
  } else if constexpr (std::same_as<Type, double>) {
    put(out, word_of(value));
  } else if constexpr (std::is_signed_v<Type>) {
    recording::put_signed(out, value);
  } else if constexpr (std::is_scalar_v<Type>) {
    recording::put_number(out, static_cast<std::uint64_t>(value));
  } else if constexpr (std::same_as<Type, Value>) {
    put(out, value.index());
    std::visit([&](const auto& held) { put(out, held); }, value);
  } else if constexpr (std::ranges::range<Type>) {
    put(out, value.size());
    for (const std::ranges::range_value_t<Type>& item : value) {
      put(out, item);
    }
  } else {
    std::apply([&](const auto&... fields) { (put(out, fields), ...); }, fields_of(value));
  }
}

// A list is added to. Throws Malformed.
template <typename Type>
void take(recording::ByteReader& in, Type& value) {
  if constexpr (std::same_as<Type, std::string>) {
    value = in.string();
  } else if constexpr (std::same_as<Type, double>) {
    value = real_of(in.signed_number());
  } else if constexpr (std::is_signed_v<Type>) {
    value = static_cast<Type>(in.signed_number());
  } else if constexpr (std::is_enum_v<Type>) {
    constexpr std::tuple lasts = {LastPart::name, Doubt::Kind::stopped, Severity::failure,
                                  KeyKind::real};
    value = static_cast<Type>(in.number_up_to(static_cast<std::uint64_t>(std::get<Type>(lasts))));
  } else if constexpr (std::is_scalar_v<Type>) {
    value = static_cast<Type>(in.number());
  } else if constexpr (std::same_as<Type, Value>) {
    const std::array<Value, 5> blanks = {std::int64_t{}, std::uint64_t{}, "", Stack(), 0.0};
    value = blanks[in.number_up_to(blanks.size() - 1)];
    std::visit([&](auto& held) { take(in, held); }, value);
  } else if constexpr (std::ranges::range<Type>) {
    for (std::size_t left = in.count(); left > 0; --left) {
      std::ranges::range_value_t<Type> item = {};
      take(in, item);
      value.push_back(std::move(item));
    }
  } else {
    std::apply([&](auto&... fields) { (take(in, fields), ...); }, fields_of(value));
  }
}

void put(std::string& out, const auto& first, const auto& second, const auto&... rest) {
  put(out, first);
  put(out, second, rest...);
}

void take(recording::ByteReader& in, auto& first, auto& second, auto&... rest) {
  take(in, first);
  take(in, second, rest...);
}

}  // namespace dtq::parts
