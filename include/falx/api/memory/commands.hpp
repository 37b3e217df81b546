// The members of `handler` that take accessors.
#pragma once

#include <falx/api/memory/accessor.hpp>

namespace falx::detail {

/// Adds the accessor to the group if it is a placeholder, and returns its bytes on the device.
template <class T, int Dimensions, sycl::access_mode Mode, sycl::target Target>
runtime::region bytes_in(sycl::handler &cgh, buffer_accessor<T, Dimensions, Mode, Target> &accessor) {
  static_assert(Target == sycl::target::device || Target == sycl::target::constant_buffer,
                "an explicit memory operation needs an accessor with target::device");
  auto &region = access::state(accessor);
  region.join(group_of(cgh));
  if (accessor.empty())
    return {region.data(), 0};
  const region_shape shape = region.shape();
  return {region.data(),
          shape.width * sizeof(T),
          shape.height,
          shape.row_stride * sizeof(T),
          accessor.size() / (shape.width * shape.height),
          shape.plane_stride * sizeof(T)};
}

template <sycl::access_mode Mode, class Accessor>
runtime::region source_in(sycl::handler &cgh, Accessor &from) {
  static_assert(Mode == sycl::access_mode::read || Mode == sycl::access_mode::read_write,
                "the source of a copy needs access_mode::read or access_mode::read_write");
  return bytes_in(cgh, from);
}

template <sycl::access_mode Mode, class Accessor>
runtime::region target_in(sycl::handler &cgh, Accessor &to) {
  static_assert(Mode != sycl::access_mode::read && Mode != sycl::access_mode::atomic,
                "the destination of a copy or a fill needs an access mode that writes");
  return bytes_in(cgh, to);
}

template <class T> void keep_until_complete(sycl::handler &cgh, std::shared_ptr<T> object) {
  runtime::on_completion(group_of(cgh), [kept = std::move(object)] {});
}

} // namespace falx::detail

namespace sycl {

template <class DataT, int Dimensions, access_mode Mode, target Target, access::placeholder Placeholder>
void handler::require([[maybe_unused]] accessor<DataT, Dimensions, Mode, Target, Placeholder> acc) {
  if constexpr (Target != target::local)
    falx::detail::access::state(acc).join(*state_.group);
}

template <class SrcT, int SrcDim, access_mode SrcMode, target SrcTgt, access::placeholder Placeholder,
          class DestT>
void handler::copy(accessor<SrcT, SrcDim, SrcMode, SrcTgt, Placeholder> src, DestT *dest) {
  falx::runtime::copy(*state_.group, {dest, src.byte_size()}, falx::detail::source_in<SrcMode>(*this, src));
}

template <class SrcT, class DestT, int DestDim, access_mode DestMode, target DestTgt,
          access::placeholder Placeholder>
void handler::copy(const SrcT *src, accessor<DestT, DestDim, DestMode, DestTgt, Placeholder> dest) {
  falx::runtime::copy(*state_.group, falx::detail::target_in<DestMode>(*this, dest),
                      {const_cast<SrcT *>(src), dest.byte_size()});
}

template <class SrcT, int SrcDim, access_mode SrcMode, target SrcTgt, access::placeholder Placeholder,
          class DestT>
void handler::copy(accessor<SrcT, SrcDim, SrcMode, SrcTgt, Placeholder> src, std::shared_ptr<DestT> dest) {
  copy(src, dest.get());
  falx::detail::keep_until_complete(*this, std::move(dest));
}

template <class SrcT, class DestT, int DestDim, access_mode DestMode, target DestTgt,
          access::placeholder Placeholder>
void handler::copy(std::shared_ptr<SrcT> src, accessor<DestT, DestDim, DestMode, DestTgt, Placeholder> dest) {
  copy(src.get(), dest);
  falx::detail::keep_until_complete(*this, std::move(src));
}

template <class SrcT, int SrcDim, access_mode SrcMode, target SrcTgt, access::placeholder SrcPlaceholder,
          class DestT, int DestDim, access_mode DestMode, target DestTgt, access::placeholder DestPlaceholder>
void handler::copy(accessor<SrcT, SrcDim, SrcMode, SrcTgt, SrcPlaceholder> src,
                   accessor<DestT, DestDim, DestMode, DestTgt, DestPlaceholder> dest) {
  if (dest.byte_size() < src.byte_size())
    falx::runtime::fail(errc::invalid, "a copy of %zu bytes does not fit an accessor of %zu bytes",
                        src.byte_size(), dest.byte_size());
  const falx::runtime::region from = falx::detail::source_in<SrcMode>(*this, src);
  falx::runtime::copy(*state_.group, falx::detail::target_in<DestMode>(*this, dest), from);
}

template <class T, int Dim, access_mode Mode, target Tgt, access::placeholder Placeholder>
void handler::update_host(accessor<T, Dim, Mode, Tgt, Placeholder> acc) {
  falx::runtime::requirement need = falx::detail::requirement_of(acc);
  need.kind = falx::runtime::access_kind::read;
  if (need.memory)
    falx::detail::access::state(acc).require(*state_.group, need, falx::runtime::side::host);
  falx::runtime::do_nothing(*state_.group);
}

template <class T, int Dim, access_mode Mode, target Tgt, access::placeholder Placeholder>
void handler::fill(accessor<T, Dim, Mode, Tgt, Placeholder> dest, const T &src) {
  falx::runtime::fill(*state_.group, falx::detail::target_in<Mode>(*this, dest), std::addressof(src),
                      sizeof(T));
}

} // namespace sycl
