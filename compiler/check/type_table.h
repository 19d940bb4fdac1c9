#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "runtime/abi/type.h"

namespace dtq {

// Owns every type of a program. The data model is LP64 with a signed char, whatever the host's.
class TypeTable {
 public:
  explicit TypeTable(std::size_t string_size);

  // The typedefs that need no declaration: uint64_t, pid_t and so on.
  static std::set<std::string, std::less<>> predefined_names();

  // By canonical spelling ("unsigned long"), typedef name or tag ("struct point"). Null if unknown.
  Type find(std::string_view name) const;
  // The same, and also takes a pointer to a known type ("void *").
  Type operator[](std::string_view name);

  Type pointer_to(Type target);
  Type array_of(Type element, std::size_t count);
  Type function_returning(Type result);
  void add_typedef(const std::string& name, Type target);
  // An incomplete struct or union, or an enumeration without values, for the caller to fill in.
  // `name` is "struct point", or just "struct" for one that cannot be referred to again.
  TypeInfo& add_tagged(TypeKind kind, const std::string& name);
  TypeInfo* find_tagged(const std::string& name);

  // The type of an operation on two integers. Unlike C, D does not first widen them to int.
  Type promote(Type left, Type right);
  // Of a narrow integer type, one that has it as its nominal type. Any other is given back.
  Type with_room(Type type);

 private:
  Type add(TypeInfo info);

  std::deque<TypeInfo> infos_;
  std::deque<std::string> aliases_;
  std::map<std::string, Type, std::less<>> named_;
  std::map<std::string, TypeInfo*> tagged_;
  std::map<std::string, Type> with_room_;
};

// Whether two types are the same once typedefs are seen through.
bool are_compatible(Type left, Type right);

}  // namespace dtq
