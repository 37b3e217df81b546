// Stands in for the arithmetic instructions that ROCm's math library is made of, and for those of its
// functions that talk to the host: printing and the heap.
#include "host_code.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <deque>

namespace amdgpu {
namespace {

template <class Real> using bits_of = std::conditional_t<sizeof(Real) == 4, std::uint32_t, word>;
template <class Real> Real real_in(word bits) {
  return std::bit_cast<Real>(static_cast<bits_of<Real>>(bits));
}
template <class Real> word word_of(Real value) { return std::bit_cast<bits_of<Real>>(value); }

/// The instructions for floats flush subnormal numbers, whatever the mode.
template <class Real, auto Function> word approximate(word bits) {
  const auto flushed = [](Real x) {
    return sizeof x == 4 && std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(Real{0}, x) : x;
  };
  return word_of(flushed(static_cast<Real>(Function(double{flushed(real_in<Real>(bits))}))));
}

constexpr auto reciprocal = [](double x) { return 1 / x; };
constexpr auto root = [](double x) { return std::sqrt(x); };
constexpr auto reciprocal_root = [](double x) { return 1 / std::sqrt(x); };
constexpr auto power_of_two = [](double x) { return std::exp2(x); };
constexpr auto logarithm = [](double x) { return std::log2(x); };

word median(word a, word b, word c) {
  const auto x = real_in<float>(a), y = real_in<float>(b), z = real_in<float>(c);
  if (std::isnan(x) || std::isnan(y) || std::isnan(z))
    return word_of(std::fmin(std::fmin(x, y), z));
  return word_of(std::max(std::min(x, y), std::min(std::max(x, y), z)));
}

/// The 53 bits of 2/pi that matter for one step in reducing a large angle.
word bits_of_two_over_pi(word angle, word step) {
  constexpr word digits[] = {0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
                             0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
                             0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
                             0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
                             0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab, 0xf0cfbc209af4361d};
  const int exponent = static_cast<int>(angle >> 52 & 0x7ff);
  const int first = 53 * static_cast<int>(step) + std::max(exponent - 1077, 0);
  word bits = 0;
  for (int index = first; index < first + 53; ++index)
    bits = 2 * bits + (index < 1201 ? digits[index / 64] >> (63 - index % 64) & 1 : 0);
  return word_of(std::ldexp(static_cast<double>(bits), (exponent >= 1968 ? 128 : 0) - 53 - first));
}

/// The driver sets a service up only for a kernel whose metadata asks for it.
void require_parameter(const std::string &name) {
  if (!running_launch().code.hidden_parameters.contains(name))
    fault("it uses a service without " + name);
}

struct message {
  std::FILE *stream;
  std::deque<std::string> texts{}; ///< The format is the first.
  std::deque<word> numbers{};
};

template <class T> T take_first(std::deque<T> &values) {
  if (values.empty())
    fault("printf is not given a value that its format asks for");
  T first = std::move(values.front());
  values.pop_front();
  return first;
}

int print_conversion(message &own, std::string conversion) {
  for (std::size_t star = 0; (star = conversion.find('*')) != std::string::npos;)
    conversion.replace(star, 1, std::to_string(static_cast<int>(take_first(own.numbers))));
  if (conversion.back() == '%')
    return std::fprintf(own.stream, "%%");
  if (conversion.back() == 's')
    return std::fprintf(own.stream, conversion.c_str(), take_first(own.texts).c_str());
  const word value = take_first(own.numbers);
  return std::strchr("aAeEfFgG", conversion.back())
             ? std::fprintf(own.stream, conversion.c_str(), real_in<double>(value))
             : std::fprintf(own.stream, conversion.c_str(), value);
}

word begin_message(std::FILE *stream) {
  require_parameter("hidden_hostcall_buffer");
  return reinterpret_cast<word>(new message{stream});
}

/// After the last part, the result is that of printf.
word end_part(word handle, word is_last) {
  if (is_last == 0)
    return handle;
  const std::unique_ptr<message> own(reinterpret_cast<message *>(handle));
  const std::string format = take_first(own->texts);
  word length = 0;
  for (std::size_t at = 0, end = 0; at < format.size(); at = end) {
    const bool converts = format[at] == '%';
    end = converts ? format.find_first_of("%aAcdeEfFgGiopsuxX", at + 1) + 1
                   : std::min(format.find('%', at), format.size());
    length += converts ? print_conversion(*own, format.substr(at, end - at))
                       : std::fwrite(&format[at], 1, end - at, own->stream);
  }
  std::fflush(own->stream);
  return length;
}

word append_text(word handle, word text, word /*length*/, word is_last) {
  reinterpret_cast<message *>(handle)->texts.emplace_back(text ? reinterpret_cast<const char *>(text) : "");
  return end_part(handle, is_last);
}

word append_numbers(word handle, word count, word a, word b, word c, word d, word e, word f, word g,
                    word is_last) {
  const word values[] = {a, b, c, d, e, f, g};
  std::copy_n(values, count, std::back_inserter(reinterpret_cast<message *>(handle)->numbers));
  return end_part(handle, is_last);
}

word allocate(word bytes) {
  require_parameter("hidden_heap_v1");
  return running_launch().allocate(bytes);
}

} // namespace

stand_ins library_stand_ins() {
  return {
      {"llvm.amdgcn.exp2.f32", approximate<float, power_of_two>},
      {"llvm.amdgcn.fmed3.f32", median},
      {"llvm.amdgcn.log.f32", approximate<float, logarithm>},
      {"llvm.amdgcn.rcp.f32", approximate<float, reciprocal>},
      {"llvm.amdgcn.rcp.f64", approximate<double, reciprocal>},
      {"llvm.amdgcn.rsq.f32", approximate<float, reciprocal_root>},
      {"llvm.amdgcn.rsq.f64", approximate<double, reciprocal_root>},
      {"llvm.amdgcn.sqrt.f32", approximate<float, root>},
      {"llvm.amdgcn.trig.preop.f64", bits_of_two_over_pi},
      {"__ockl_dm_alloc", allocate},
      {"__ockl_dm_dealloc", +[](word start) -> word { return running_launch().free(start), 0; }},
      {"__ockl_fprintf_stderr_begin", +[] { return begin_message(stderr); }},
      {"__ockl_printf_append_args", append_numbers},
      {"__ockl_printf_append_string_n", append_text},
      {"__ockl_printf_begin", +[] { return begin_message(stdout); }},
  };
}

} // namespace amdgpu
