// What a kernel may hold, what it may not, and what is probably a mistake.
// RUN: falx++ -Wall -Wextra -fsyntax-only -Xclang -verify %s
// RUN: not falx++ -Wno-user-defined-warnings -fsyntax-only -fno-caret-diagnostics %s 2>&1 | not grep warning:
#include <sycl/sycl.hpp>

#include <complex>

struct settings {
  float *out;
  std::vector<float> weights;
};

struct functor { // expected-error {{holds 'functor.given.weights' of type 'std::vector<float>'}}
  void operator()() const { *given.out = given.weights[0]; }
  settings given;
};

void owners(sycl::queue &q, int *out, const std::vector<int> &sevens, const settings &given) {
  q.single_task([=] {
    // expected-error@+1 {{'sevens' of type 'const std::vector<int>', which is not device copyable}}
    *out = sevens[0];
  });
  const auto first = [given] { return given.weights[0]; };
  q.single_task([=] { *out = int(first()); }); // expected-error {{holds 'first.given.weights'}}
  q.single_task(functor{given});
}

void reference(sycl::queue &q, int *out, int k) {
  q.parallel_for(64, [&](sycl::id<1> i) { out[i] = k; }).wait(); // expected-warning 2 {{a reference to}}
  const auto get = [&k] { return k; };                           // expected-warning {{a reference to 'k'}}
  q.single_task([=] { *out = get(); });
}

struct field {
  int *out, k;
  void run(sycl::queue &q) {
    q.parallel_for(64, [=](sycl::id<1> i) { out[i] = k; }).wait(); // expected-warning {{captures 'this'}}
    q.parallel_for(64, [*this](sycl::id<1> i) { out[i] = k; }).wait();
  }
};

void host_accessor(sycl::queue &q, sycl::buffer<int> &b) {
  const sycl::host_accessor a(b);
  q.parallel_for(64, [=](sycl::id<1> i) { a[i] = 1; }).wait(); // expected-warning {{host accessor 'a'}}
}

struct points_into_itself {
  points_into_itself(const points_into_itself &other) : value(other.value), address(&value) {}
  int value;
  int *address;
};

void own_copy(sycl::queue &q, int *out, const points_into_itself &self) {
  q.single_task([=] { *out = *self.address; }); // expected-warning {{its copy constructor is not called}}
}

// Nothing is said about the rest.

struct written_out {
  written_out(const written_out &other) : x(other.x) {}
  ~written_out() {}
  int x;
};

template <class T> struct counted_view {
  counted_view(const counted_view &other);
  ~counted_view();
  T *data;
};
template <class T> struct sycl::is_device_copyable<counted_view<T>> : std::true_type {};

void harmless(sycl::handler &cgh, sycl::buffer<int> &b, const written_out &plain,
              const std::optional<counted_view<int>> &view,
              const std::tuple<int, std::complex<float>> &pair) {
  const sycl::accessor all(b, cgh);
  const sycl::local_accessor<int> local(4, cgh);
  const sycl::stream log(64, 64, cgh);
  const counted_view<int> views[] = {*view};
  cgh.parallel_for(sycl::nd_range<1>(4, 4), sycl::reduction(view->data, sycl::plus<>()),
                   [=](sycl::nd_item<1>, auto &sum) {
                     const auto inside = [&] { return all[0] + local[0] + *views[0].data; };
                     sum += inside() + plain.x + *view->data + std::get<0>(pair);
                     log << sycl::endl;
                   });
}
