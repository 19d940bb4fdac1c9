// What a path such as `args[0]->f_path.dentry` means at one side of a kernel function, by BTF.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/catalogue.h"
#include "runtime/trace/live/fbt/kernel_types.h"

namespace dtq::live::fbt {

// An integer or a string that a probe can copy.
struct Datum {
  // The first is among the words that the kernel hands a program: the arguments, and then the
  // result. Each later one counts from the pointer that lies at the one before.
  std::vector<std::int32_t> offsets;
  FieldType type = FieldType::int64;
  // In bytes. It is 0 for a string that only its NUL ends.
  std::uint32_t size = 0;
  // Of an integer, within those bytes.
  std::uint32_t first_bit = 0;
  std::uint32_t bits = 0;
  bool is_signed = false;

  Word integer_in(std::string_view bytes) const;
};

class Prototype {
 public:
  // `id` is that of a FUNC_PROTO.
  Prototype(KernelTypes& types, std::uint32_t id, bool is_return);

  // It has the numbers among args[0], args[1] and so on.
  Signature signature() const;

  // argN, which is a number whatever its type.
  std::optional<Datum> raw_argument(std::size_t index) const;

  bool has(std::string_view path) const { return walk(path).has_value(); }
  // Nothing for a structure or an array, too.
  std::optional<Datum> find(std::string_view path) const;
  // What lies within the path's value, or where that points, as far as the next pointers. Of an
  // array there is only the first element. Below "args" lie the arguments.
  std::vector<Field> fields_below(const std::string& path) const;

 private:
  struct Value {
    std::uint32_t type;
    // As in Datum.
    std::vector<std::int32_t> offsets;
    // Of a bit field.
    std::uint32_t first_bit = 0;
    std::uint32_t bits = 0;
  };

  struct Member {
    std::string name;
    Value value;
  };

  std::optional<Value> walk(std::string_view path) const;
  std::optional<Value> element(Value value, std::int32_t index) const;
  std::vector<Member> members(const Value& record) const;
  std::optional<Datum> number(Value value) const;
  std::optional<Datum> datum(Value value) const;
  void list(const std::string& path, const Value& value, std::vector<Field>& fields) const;
  void list_members(const std::string& prefix, const Value& record,
                    std::vector<Field>& fields) const;

  const btf* types_;
  // By their paths: "args[0]", and "args->file" too.
  std::vector<Member> arguments_;
  std::vector<std::string> declarations_;
};

}  // namespace dtq::live::fbt
