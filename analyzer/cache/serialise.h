#pragma once

#include <concepts>
#include <ranges>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

/// Lets a struct of this namespace be turned into bytes. A structured binding names every field, so a struct that gains
/// one does not compile until it is listed.
#define LDS_FIELDS(Type, ...)                              \
  template <class Self>                                    \
    requires std::same_as<std::remove_const_t<Self>, Type> \
  auto fields_of(Self& value) {                            \
    auto& [__VA_ARGS__] = value;                           \
    return std::tie(__VA_ARGS__);                          \
  }

namespace lds {
namespace bytes_detail {

/// With no padding, so that equal values have equal bytes.
template <class T>
concept Solid = std::floating_point<T> || (std::has_unique_object_representations_v<T> && !std::is_pointer_v<T>);

template <class T>
concept SolidRun = std::ranges::contiguous_range<T> && Solid<std::ranges::range_value_t<T>>;

template <class T>
concept Optional = requires(T maybe) { maybe.has_value(); };

template <class T>
concept TupleLike = requires { sizeof(std::tuple_size<T>); };

/// What a container's element is read into.
template <class Element>
struct Mutable {
  using Type = Element;
};
template <class Key, class Value>
struct Mutable<std::pair<const Key, Value>> {
  using Type = std::pair<Key, Value>;
};

template <class T>
void write(const T& value, std::string& bytes) {
  if constexpr (Optional<T>) {
    write(value.has_value(), bytes);
    if (value) write(*value, bytes);
  } else if constexpr (TupleLike<T>) {
    std::apply([&](const auto&... parts) { (write(parts, bytes), ...); }, value);
  } else if constexpr (SolidRun<T>) {
    write(value.size(), bytes);
    bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof *value.data());
  } else if constexpr (std::ranges::range<T>) {
    write(value.size(), bytes);
    for (const auto& element : value) write(element, bytes);
  } else if constexpr (Solid<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else {
    write(fields_of(value), bytes);
  }
}

inline std::string_view take(std::string_view& bytes, std::size_t count) {
  if (bytes.size() < count) throw std::length_error("a result was cut short");
  return std::exchange(bytes, bytes.substr(count)).substr(0, count);
}

template <class T>
void read(std::string_view& bytes, T& value) {
  if constexpr (Optional<T>) {
    if (take(bytes, sizeof(bool)).front() != 0) read(bytes, value.emplace());
  } else if constexpr (TupleLike<T>) {
    std::apply([&](auto&... parts) { (read(bytes, parts), ...); }, value);
  } else if constexpr (std::ranges::range<T>) {
    std::size_t count = 0;
    read(bytes, count);
    value.clear();
    if constexpr (SolidRun<T>) {
      const std::string_view run = take(bytes, count * sizeof *value.data());
      value.resize(count);
      run.copy(reinterpret_cast<char*>(value.data()), run.size());
    } else {
      for (; count > 0; --count) {
        typename Mutable<typename T::value_type>::Type element{};
        read(bytes, element);
        value.insert(value.end(), std::move(element));
      }
    }
  } else if constexpr (Solid<T>) {
    take(bytes, sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
  } else {
    auto fields = fields_of(value);
    read(bytes, fields);
  }
}

}  // namespace bytes_detail

/// Equal values give equal bytes, so these serve as a key too. Only the same program can read them.
template <class... Values>
std::string to_bytes(const Values&... values) {
  std::string bytes;
  (bytes_detail::write(values, bytes), ...);
  return bytes;
}

template <class Value>
Value from_bytes(std::string_view bytes) {
  Value value{};
  bytes_detail::read(bytes, value);
  return value;
}

}  // namespace lds
