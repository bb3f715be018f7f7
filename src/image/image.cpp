// An image is, with every number little-endian:
//
//   "FALX"  u32 format version  16-byte XXH3 digest of the records  record...
//   record: u32 tag  u32 length  payload
//
// A later release adds a field as a record with a new tag. A reader skips a tag that it does not
// know if the tag has `skippable` set, and otherwise refuses the image as too new.
#include "image/image.hpp"

#include "image/embedded.hpp"
#include "support/error.hpp"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>

namespace falx::image {
namespace {

static_assert(std::endian::native == std::endian::little);

using byte_span = std::span<const std::byte>;

constexpr std::array<char, 4> magic{'F', 'A', 'L', 'X'};
constexpr std::uint32_t skippable = 1U << 31;
/// From this tag on, a record is left out if it holds its default.
constexpr std::uint32_t first_optional_tag = 17;

/// Calls `visit(tag, member)` for each record. A tag never changes its meaning.
template <class Contents, class Visitor> void each_record(Contents& image, Visitor visit) {
  visit(1, image.kind);
  visit(2, image.dimensions);
  visit(3, image.name);
  visit(4, image.id_name);
  visit(5, image.display_name);
  visit(6, image.closure_size);
  visit(7, image.closure_alignment);
  visit(8, image.fields);
  visit(9, image.features);
  visit(10, image.required_local_size);
  visit(11, image.required_sub_group_size);
  visit(12, image.required_aspects);
  visit(13, image.symbols);
  visit(14, image.exports);
  visit(15, image.bitcode);
  visit(16, image.captures);
  visit(17, image.pass);
  visit(18, image.missing);
}

[[noreturn]] void refuse_damaged(std::string_view fault) {
  throw error("an embedded kernel image is damaged (", fault, "); rebuild the program");
}

[[noreturn]] void refuse_newer(std::string_view sign) {
  throw error("an embedded kernel image comes from a newer release of Falx (", sign,
              "); update Falx");
}

digest digest_of(byte_span bytes) {
  XXH128_canonical_t canonical;
  XXH128_canonicalFromHash(&canonical, XXH3_128bits(bytes.data(), bytes.size()));
  return std::bit_cast<digest>(canonical);
}

template <class T>
concept plain = std::has_unique_object_representations_v<T> && !std::is_same_v<T, byte_span>;

class writer {
public:
  std::vector<std::byte> bytes;

  template <plain T> void put(const T& value) { append(std::as_bytes(std::span{&value, 1})); }
  void put(byte_span data) {
    put(static_cast<std::uint32_t>(data.size()));
    append(data);
  }
  void put(const std::string& text) { put(std::as_bytes(std::span{text})); }
  void put(const field& leaf) { put_all(leaf.kind, leaf.offset, leaf.size, leaf.capture); }
  void put(const target_pass& pass) { put_all(pass.family, pass.architecture); }
  void put(const symbol& needed) {
    put_all(needed.kind, needed.name, needed.size, needed.object_size);
  }
  template <class T> void put(const std::vector<T>& items) {
    put(static_cast<std::uint32_t>(items.size()));
    for (const T& item : items) put(item);
  }
  void put_all(const auto&... values) { (put(values), ...); }
  void append(byte_span data) { bytes.insert(bytes.end(), data.begin(), data.end()); }
};

class reader {
public:
  byte_span rest;

  template <plain T> void get(T& value) { std::memcpy(&value, take(sizeof(T)).data(), sizeof(T)); }
  void get(byte_span& data) { data = take(next<std::uint32_t>()); }
  void get(std::string& text) {
    const auto data = next<byte_span>();
    text.assign(reinterpret_cast<const char*>(data.data()), data.size());
  }
  void get(field& leaf) { get_all(leaf.kind, leaf.offset, leaf.size, leaf.capture); }
  void get(target_pass& pass) { get_all(pass.family, pass.architecture); }
  void get(symbol& needed) { get_all(needed.kind, needed.name, needed.size, needed.object_size); }
  template <class T> void get(std::vector<T>& items) {
    // Growing item by item bounds the memory by the input's size, whatever count it claims.
    for (auto count = next<std::uint32_t>(); count > 0; --count) items.push_back(next<T>());
  }
  void get_all(auto&... values) { (get(values), ...); }
  template <class T> T next() {
    T value{};
    get(value);
    return value;
  }

private:
  byte_span take(std::size_t size) {
    if (size > rest.size()) refuse_damaged("it ends too early");
    const byte_span taken = rest.first(size);
    rest = rest.subspan(size);
    return taken;
  }
};

bool has_fitting_size(const field& leaf) {
  switch (leaf.kind) {
  case field_kind::scalar: return leaf.size >= 1 && leaf.size <= 8;
  case field_kind::pointer:
  case field_kind::local_slot: return leaf.size == 8;
  case field_kind::buffer_slot: return leaf.size == 16;
  }
  refuse_newer("an unknown kind of closure field");
}

/// The runtime patches closures at these offsets, so none may lead outside.
void validate(const contents& image) {
  if (image.kind > kind::library) refuse_newer("an unknown kind of kernel");
  if (image.dimensions < 1 || image.dimensions > 3) refuse_damaged("impossible dimensions");
  if (!std::has_single_bit(image.closure_alignment)) refuse_damaged("impossible alignment");
  for (const field& leaf : image.fields)
    if (!has_fitting_size(leaf) || std::uint64_t{leaf.offset} + leaf.size > image.closure_size)
      refuse_damaged("a field does not fit its closure");
  for (const capture& place : image.captures)
    if (std::uint64_t{place.offset} + place.size > image.closure_size)
      refuse_damaged("a capture does not fit its closure");
  for (const symbol& needed : image.symbols)
    if (needed.kind > symbol_kind::other_pass) refuse_newer("an unknown kind of symbol");
  if (image.pass.family > family::amd) refuse_newer("an unknown family of devices");
}

/// The image at the start of `bytes`, or nothing. It ends where its digest comes out right.
byte_span leading_image(byte_span bytes) {
  constexpr std::size_t header_size = sizeof magic + sizeof format_version + sizeof(digest);
  constexpr std::size_t record_header_size = 2 * sizeof(std::uint32_t);
  constexpr int most_records = 64;
  if (bytes.size() < header_size) return {};
  const auto wanted = reader{bytes.subspan(header_size - sizeof(digest))}.next<digest>();
  std::size_t end = header_size;
  for (int count = 0; count < most_records && end + record_header_size <= bytes.size(); ++count) {
    end += record_header_size + reader{bytes.subspan(end)}.next<std::array<std::uint32_t, 2>>()[1];
    if (end <= bytes.size() && digest_of(bytes.first(end).subspan(header_size)) == wanted)
      return bytes.first(end);
  }
  return {};
}

} // namespace

std::string symbol_name_of(const contents& image) {
  std::string name;
  for (const std::uint8_t byte : image.digest)
    for (const int shift : {4, 0}) name += "0123456789abcdef"[byte >> shift & 15];
  return name;
}

std::vector<std::byte> encode(const contents& image) {
  writer records;
  each_record(image, [&](std::uint32_t tag, const auto& member) {
    writer payload;
    payload.put(member);
    if (tag >= first_optional_tag &&
        std::ranges::count(payload.bytes, std::byte{0}) == std::ssize(payload.bytes))
      return;
    records.put_all(tag, byte_span{payload.bytes});
  });
  writer whole;
  whole.put_all(magic, format_version, digest_of(records.bytes));
  whole.append(records.bytes);
  return std::move(whole.bytes);
}

contents decode(byte_span bytes) {
  reader input{bytes};
  if (input.next<std::array<char, 4>>() != magic) refuse_damaged("it has no signature");
  const auto version = input.next<std::uint32_t>();
  if (version == 0) refuse_damaged("it has no version");
  if (version > format_version)
    refuse_newer(concat("format ", version, ", and this one reads up to ", format_version));

  contents image;
  input.get(image.digest);
  if (image.digest != digest_of(input.rest)) refuse_damaged("its checksum is wrong");
  while (!input.rest.empty()) {
    const auto tag = input.next<std::uint32_t>();
    reader payload{input.next<byte_span>()};
    bool known = false;
    each_record(image, [&](std::uint32_t candidate, auto& member) {
      if (candidate != tag) return;
      payload.get(member);
      known = true;
    });
    if (!known && (tag & skippable) == 0) refuse_newer(concat("record ", tag, " is unknown"));
  }
  validate(image);
  return image;
}

std::vector<byte_span> find_all(byte_span file) {
  std::vector<byte_span> images;
  while (const auto start = std::ranges::search(file, std::as_bytes(std::span(magic)))) {
    file = file.subspan(start.begin() - file.begin());
    const byte_span found = leading_image(file);
    const auto is_twin = [&](byte_span other) { return std::ranges::equal(found, other); };
    if (!found.empty() && std::ranges::none_of(images, is_twin)) images.push_back(found);
    file = file.subspan(std::max(found.size(), magic.size()));
  }
  return images;
}

} // namespace falx::image
