// Works out the types of fields from the values that they take, and keeps the probes' signatures in
// step. Each kind of event has fields of its own: `status` may be a number in one and text in
// another.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/catalogue.h"
#include "runtime/abi/probe.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/formats/records/value.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/read_options.h"

namespace dtq::records {

inline constexpr Want nothing_wanted = {.is_wanted = false, .columns = 0};

// One of Contents::types, with the kind that has its fields in a Schema.
struct RecordType {
  std::uint32_t number = 0;
  std::uint32_t kind = 0;
  const Want* want = &nothing_wanted;
};

class Schema {
 public:
  using Kind = std::uint32_t;

  // How a script's field is read from a record.
  struct Reading {
    FieldId field;
    bool is_unsigned;
    FieldRule rule;
  };

  // The fields whose paths begin with `prefix` become args->REST, after those of `base`.
  Schema(Catalogue& catalogue, FieldTable& table, const ReadOptions& options, Signature base,
         std::string prefix = {});

  // For the kinds of event past a limit, and those that appear only while the script runs.
  static constexpr Kind shared_kind = 0;

  RecordType add_type(Contents& contents, EventType::Role role, ProbeName name);
  // Later types are unknown to the compiler, and so get the signature that has all it reads.
  void close() { is_closed_ = true; }
  Kind kind_count() const { return static_cast<Kind>(kinds_.size()); }
  const Signature* signature(Kind kind) const { return kinds_[kind].signature; }
  // Only the kinds that the script names bear on what its fields are.
  void mark_named(Kind kind) {
    kinds_[kind].is_named = true;
    is_published_ = false;
  }

  bool is_named(Kind kind) const { return kinds_[kind].is_named; }

  // Learns from the table's record.
  void note(Kind kind, const Place& place);
  // Adds all that has been learnt to the signatures.
  void publish();

  // The table's path for "args->a.b"; nothing for a path that is no field of a record.
  std::optional<std::string> table_path(std::string_view path) const;
  // Whether the records so far tell what the path is.
  bool is_known(std::string_view path) const;
  // Whether it is text in some of the named kinds and a number in others.
  bool is_disputed(std::string_view path) const;
  // The field at the path, if it is an integer only for want of a fraction in the records so far.
  std::optional<FieldId> presumed_integer(std::string_view path) const;
  // Whether a fraction in this kind of event would tell something new about a script's field.
  bool awaits_fraction(Kind kind, FieldId field, std::string_view path) const;
  // Whether the last record had a new sort of value for the field that the table seeks.
  bool has_news() const { return has_news_; }
  // Fixes the type of a path that a script reads. With `is_anywhere`, kinds that have not shown the
  // field get it too. Throws Error if the user must choose the type.
  void settle(std::string_view path, bool is_anywhere);

  std::optional<Reading> reading(std::string_view path) const;
  // The fields that flags name, but that no record so far has had.
  std::vector<std::string> unknown_rule_fields() const;
  char decimal_mark() const { return options_.decimal_mark; }

 private:
  static constexpr std::size_t shape_count = static_cast<std::size_t>(Shape::text) + 1;

  // What one field has held in one kind of event.
  struct Tally {
    std::array<std::uint64_t, shape_count> counts = {};
    // The first value of each shape that may have to be explained, with its place.
    std::map<Shape, std::string> examples;
    // In the signature.
    std::optional<std::size_t> position;

    std::uint64_t operator[](Shape shape) const { return counts[static_cast<std::size_t>(shape)]; }
    std::uint64_t numbers() const;
    bool is_blank() const { return numbers() + (*this)[Shape::text] == 0; }
  };

  struct KindEntry {
    Signature* signature;
    std::map<FieldId, Tally> tallies = {};
    // The same by field, as far as they have been noted.
    std::vector<Tally*> recent = {};
    bool is_named = false;
  };

  // A field, and its name as the script would go on to spell it.
  struct Match {
    FieldId field;
    std::string name;
  };

  std::string name_of(FieldId field) const;
  std::vector<Match> matches(std::string_view path) const;
  bool is_named_by(const FieldRule& rule, FieldId field) const;
  FieldRule rule_for(FieldId field) const;
  std::vector<const Tally*> named_tallies(FieldId field) const;
  FieldType type_of(FieldId field, const Tally& tally) const;
  bool is_unsigned(FieldId field) const;
  // The type that serves all the named kinds, if one does.
  std::optional<FieldType> agreed_type(FieldId field) const;
  void require_clear_type(const Match& match) const;
  void offer(const Match& match, bool is_anywhere);

  Catalogue* catalogue_;
  FieldTable* table_;
  ReadOptions options_;
  Signature base_;
  std::string prefix_;
  std::deque<KindEntry> kinds_;
  // By field: a bit for each shape that it has had in any kind.
  std::vector<std::uint8_t> shapes_;
  // By field: whether it has the prefix.
  std::vector<std::uint8_t> are_own_;
  std::map<std::string, FieldId, std::less<>> published_;
  std::map<std::string, Reading, std::less<>> settled_;
  bool is_closed_ = false;
  bool has_news_ = false;
  bool is_published_ = true;
};

}  // namespace dtq::records
